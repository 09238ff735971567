// A post-processing pixel shader: exposure, a filmic curve and a vignette.

cbuffer Settings : register(b0) {
    float exposure;
    float vignette;
};

Texture2D<float4> scene : register(t1);
SamplerState linearClamp : register(s2);

float3 filmic(float3 colour) {
    return saturate(colour * (2.5 * colour + 0.03) / (colour * (2.4 * colour + 0.6) + 0.14));
}

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float3 colour = scene.Sample(linearClamp, uv).rgb * exposure;
    float2 fromCentre = uv - 0.5;
    colour *= 1 - vignette * dot(fromCentre, fromCentre);
    return float4(filmic(colour), 1);
}
