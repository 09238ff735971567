// A user interface: instanced rectangles with rounded corners, images and distance-field text.
#include "common.hlsli"

struct Sprite {
    float4 bounds, uvBounds;
    uint colour, kind;
    float radius, border;
};

struct Varyings {
    float4 position : SV_Position;
    float4 colour : COLOR;
    float4 uvAndOffset : TEXCOORD0;
    nointerpolation float4 shape : TEXCOORD1;
    nointerpolation uint kind : TEXCOORD2;
};

StructuredBuffer<Sprite> sprites : register(t1);
Texture2D atlas : register(t2);
SamplerState atlasSampler : register(s3);

Varyings vertexMain(uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
    Sprite sprite = sprites[instance];
    float2 corner = float2(vertex & 1, vertex >> 1), halfSize = (sprite.bounds.zw - sprite.bounds.xy) / 2;
    Varyings result = (Varyings)0;
    result.position = float4(lerp(sprite.bounds.xy, sprite.bounds.zw, corner) * texelSize * 2 - 1, 0, 1);
    result.colour = float4((sprite.colour >> uint4(0, 8, 16, 24)) & 255) / 255;
    result.uvAndOffset = float4(lerp(sprite.uvBounds.xy, sprite.uvBounds.zw, corner), (corner * 2 - 1) * halfSize);
    result.shape = float4(halfSize, sprite.radius, sprite.border);
    result.kind = sprite.kind;
    return result;
}

float4 pixelMain(Varyings varyings) : SV_Target {
    float4 texel = atlas.Sample(atlasSampler, varyings.uvAndOffset.xy), colour = varyings.colour;
    float2 outside = abs(varyings.uvAndOffset.zw) - varyings.shape.xy + varyings.shape.z;
    float edge = length(max(outside, 0)) + min(max(outside.x, outside.y), 0) - varyings.shape.z;
    float glyph = max(min(texel.r, texel.g), min(max(texel.r, texel.g), texel.b)) - 0.5, glyphWidth = fwidth(glyph);
    switch (varyings.kind) {
    case 1:
        colour *= texel;
        break;
    case 2:
        colour.a *= saturate(glyph / glyphWidth + 0.5);
        break;
    case 3:
        colour.a *= saturate(edge + varyings.shape.w + 0.5);
        break;
    default:
        break;
    }
    colour.a *= saturate(0.5 - edge);
    return float4(colour.rgb * colour.a, colour.a);
}
