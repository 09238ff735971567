static const float3 tint = float3(1, 0.625, 0.5);
