// Moves particles through a swirling field, bounces them, and gives the dead ones a new life.
#include "common.hlsli"
#include "noise.hlsli"

struct Particle {
    float3 position;
    float age;
    float3 velocity;
    float lifetime;
};

StructuredBuffer<Particle> before : register(t1);
RWStructuredBuffer<Particle> after : register(u2);

float3 swirl(float3 position) {
    float centre = valueNoise(position);
    float3 slope = float3(valueNoise(position + float3(0.1, 0, 0)), valueNoise(position + float3(0, 0.1, 0)),
                          valueNoise(position + float3(0, 0, 0.1))) - centre;
    return cross(slope * 10, float3(0.6, 0.8, 0));
}

Particle emitParticle(uint seed) {
    Particle particle = (Particle)0;
    float angle = 2 * PI * nextRandom(seed), spread = sqrt(nextRandom(seed));
    particle.velocity = float3(cos(angle) * spread, 4, sin(angle) * spread);
    particle.lifetime = lerp(1, 3, nextRandom(seed));
    return particle;
}

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    const float interval = 1.0 / 60;
    Particle particle = before[id.x];
    particle.age += interval;
    if (particle.age > particle.lifetime)
        particle = emitParticle(id.x ^ asuint(time));
    particle.velocity += (swirl(particle.position + time) - float3(0, 9.81, 0) - particle.velocity * 0.1) * interval;
    particle.position += particle.velocity * interval;
    if (particle.position.y < 0) {
        particle.position.y = 0;
        particle.velocity = reflect(particle.velocity, float3(0, 1, 0)) * 0.6;
    }
    after[id.x] = particle;
}
