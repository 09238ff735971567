// Full-screen passes: the covering triangle, bloom, edge smoothing, temporal blending and the final grade.
#include "common.hlsli"
#include "noise.hlsli"

Texture2D source : register(t1);
Texture2D second : register(t2);
Texture2D<float2> motion : register(t3);
Texture3D grading : register(t4);
SamplerState linearClamp : register(s5);

float3 tap(float2 uv, float x, float y) { return source.SampleLevel(linearClamp, uv + float2(x, y) * texelSize, 0).rgb; }

float4 triangleMain(uint id : SV_VertexID, out float2 uv : TEXCOORD0) : SV_Position {
    uv = float2((id << 1) & 2, id & 2);
    return float4(uv * float2(2, -2) + float2(-1, 1), 0, 1);
}

float3 dampedAverage(float3 a, float3 b, float3 c, float3 d) {
    float3 average = (a + b + c + d) / 4;
    return average / (1 + luminance(average));
}

float4 bloomMain(float2 uv : TEXCOORD0) : SV_Target {
    float3 grid[3][3];
    [unroll] for (int y = 0; y < 3; y++) {
        [unroll] for (int x = 0; x < 3; x++)
            grid[y][x] = tap(uv, 2 * x - 2, 2 * y - 2);
    }
    float3 colour = dampedAverage(tap(uv, -1, -1), tap(uv, 1, -1), tap(uv, -1, 1), tap(uv, 1, 1)) * 0.5;
    colour += dampedAverage(grid[0][0], grid[0][1], grid[1][0], grid[1][1]) * 0.125;
    colour += dampedAverage(grid[0][1], grid[0][2], grid[1][1], grid[1][2]) * 0.125;
    colour += dampedAverage(grid[1][0], grid[1][1], grid[2][0], grid[2][1]) * 0.125;
    colour += dampedAverage(grid[1][1], grid[1][2], grid[2][1], grid[2][2]) * 0.125;
    return float4(colour, 1);
}

float4 edgeMain(float2 uv : TEXCOORD0) : SV_Target {
    float3 centre = tap(uv, 0, 0);
    float4 corners = float4(luminance(tap(uv, -1, -1)), luminance(tap(uv, 1, -1)), luminance(tap(uv, -1, 1)), luminance(tap(uv, 1, 1)));
    float darkest = min(luminance(centre), min(min(corners.x, corners.y), min(corners.z, corners.w)));
    float brightest = max(luminance(centre), max(max(corners.x, corners.y), max(corners.z, corners.w)));
    [branch] if (brightest - darkest < max(0.03, brightest * 0.12))
        return float4(centre, 1);
    float2 along = float2(corners.z + corners.w - corners.x - corners.y, corners.x + corners.z - corners.y - corners.w);
    along = clamp(along / (min(abs(along.x), abs(along.y)) + 0.01), -8, 8);
    float3 narrow = (tap(uv, -along.x / 6, -along.y / 6) + tap(uv, along.x / 6, along.y / 6)) / 2;
    float3 wide = narrow / 2 + (tap(uv, -along.x / 2, -along.y / 2) + tap(uv, along.x / 2, along.y / 2)) / 4;
    return float4(luminance(wide) < darkest || luminance(wide) > brightest ? narrow : wide, 1);
}

static const float3x3 toChroma = {0.25, 0.5, 0.25, 0.5, 0, -0.5, -0.25, 0.5, -0.25};
static const float3x3 fromChroma = {1, 1, -1, 1, 0, 1, 1, -1, -1};

float4 temporalMain(float2 uv : TEXCOORD0) : SV_Target {
    float3 sum = 0, squares = 0;
    for (int i = 0; i < 9; i++) {
        float3 neighbour = mul(toChroma, tap(uv, i % 3 - 1, i / 3 - 1));
        sum += neighbour;
        squares += neighbour * neighbour;
    }
    float3 mean = sum / 9, spread = sqrt(max(squares / 9 - mean * mean, 1e-6));
    float2 before = uv + motion.Sample(linearClamp, uv);
    float3 offset = mul(toChroma, second.Sample(linearClamp, before).rgb) - mean;
    float3 history = mul(fromChroma, mean + offset / max(largest(abs(offset) / spread), 1));
    bool isUsable = all(before == saturate(before)) && !any(isnan(history));
    return float4(isUsable ? lerp(history, tap(uv, 0, 0), 0.1) : tap(uv, 0, 0), 1);
}

float3 shoulder(float3 x) { return (x * (0.15 * x + 0.05) + 0.004) / (x * (0.15 * x + 0.5) + 0.06) - 0.0667; }

float4 gradeMain(float4 pixel : SV_Position, float2 uv : TEXCOORD0) : SV_Target {
    float2 fringe = (uv - 0.5) * 3;
    float3 colour = float3(tap(uv, fringe.x, fringe.y).r, tap(uv, 0, 0).g, tap(uv, -fringe.x, -fringe.y).b);
    colour = lerp(colour, second.Sample(linearClamp, uv).rgb, 0.04) * exposure;
    colour = toSrgb(shoulder(colour) / shoulder(float3(11.2, 11.2, 11.2)));
    colour = grading.Sample(linearClamp, colour * (31.0 / 32) + 0.5 / 32).rgb;
    return float4(colour + (gradientNoise(pixel.xy + time) - 0.5) / 255, 1);
}
