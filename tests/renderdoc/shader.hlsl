// A remark at the end of a line says in which function it is, and what variables hold there. At -O0 RenderDoc must stop at
// the line and show them. Elsewhere it may show less but nothing else, and must still show those with a `!`.
RWStructuredBuffer<float> numbers : register(u0); // 1 to 8

struct Ray {
    float3 origin;
    int hits[2];

    void hit(int by) {
        hits[1] += by; // @Ray::hit by=4 this.origin=2,4,6
    }
};

template <typename T> T square(T x) {
    T y = x * x; // @square x=2
    return y;    // @square x=2 y=4
}

// Its buffer has it inlined at every level.
float fetch(RWStructuredBuffer<float> from, uint index) {
    float first = from[index + 2]; // @fetch !index=1
    float second = first * first;  // @fetch !index=1 !first=4
    return second + from[0];       // @fetch !index=1 !first=4 !second=16
}

static int balance, debts[3];
struct Step { int by; float weight; };

// Each integer is in memory or in a struct, whose SPIR-V type need not have its sign.
[noinline] Step owe(uint index, int amount) {
    int steps[4] = {amount, -2, -3, -4};
    steps[index + 1] = -5;
    balance -= 7;
    debts[index] = amount;
    Step step = {steps[index - 1], numbers[1]};
    numbers[0] = steps[index]; // @owe steps[0]=-2 steps[2]=-5 !balance=-7 debts[1]=-2
    return step;
}

[numthreads(2, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float a = numbers[id.x];
    float3 v = float3(numbers[0], numbers[1], numbers[2]) * a; // @main !id=1,0,0 !a=2
    Ray ray = {v, -1, 5};
    ray.hit(square(a));
    float sum = 0;
    for (uint i = 0; i < numbers[2]; i++)
        sum += numbers[i];
    bool is_large = sum > 5;      // @main !sum=6 !v=2,4,6 ray.hits[0]=-1 ray.hits[1]=9
    float b = fetch(numbers, id.x);
    if (is_large) {
        float c = b * numbers[4];
        v.y = c + numbers[5];     // @main !is_large=1 !b=17 !c=85
    }
    numbers[6 + id.x] = dot(v, ray.origin) + ray.hits[1]; // @main !id=1,0,0 !a=2 !v=2,91,6 !ray.origin=2,4,6
    Step step = owe(id.x, -a);
    numbers[1] = step.by * step.weight; // @main step.by=-2
    if (numbers[2] > 9)
        numbers[3] = owe(0, b).by + debts[id.x] + balance;
}
