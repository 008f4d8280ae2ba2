/* bench/bounds/suite.c and its kernels, written for CUDA, where compute-sanitizer can see them. It takes the
 * same arguments, ignores SOURCE, and prints the same lines with a hash of 0. */
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

enum { GROUP = 256, TILE = 16, BINS = 256, ROW_LENGTH = 16, BAND = 4096, BYTES_PER_ITEM = 64 };

__global__ void streaming(float *out, const float *a, const float *b, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = a[i] + 3.0f * b[i];
}

__global__ void stencil(float *out, const float *in, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, at = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        out[at] = 0.5f * in[at] + 0.125f * (in[at - 1] + in[at + 1] + in[at - n] + in[at + n]);
}

__global__ void reduction(float *out, const float *in, int n)
{
    extern __shared__ float sums[];
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x;
    sums[lane] = i < n ? in[i] : 0;
    __syncthreads();
    for (int width = blockDim.x / 2; width > 0; width /= 2) {
        if (lane < width)
            sums[lane] += sums[lane + width];
        __syncthreads();
    }
    if (lane == 0)
        out[blockIdx.x] = sums[0];
}

__global__ void matrix_product(float *out, const float *a, const float *b, int n)
{
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        left[y][x] = a[row * n + start + x];
        right[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    out[row * n + column] = sum;
}

__global__ void sparse_gather(float *out, const int *starts, const int *columns, const float *values,
                              const float *vector, int n)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n)
        return;
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++)
        sum += values[k] * vector[columns[k]];
    out[row] = sum;
}

__global__ void histogram(unsigned *out, const unsigned char *in, int n)
{
    __shared__ unsigned bins[BINS];
    int lane = threadIdx.x;
    bins[lane] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + lane; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[in[i]], 1);
    __syncthreads();
    atomicAdd(&out[lane], bins[lane]);
}

static void check(cudaError_t code)
{
    if (code == cudaSuccess)
        return;
    fprintf(stderr, "%s\n", cudaGetErrorString(code));
    exit(EXIT_FAILURE);
}

static uint32_t scrambled(size_t i)
{
    uint64_t bits = (i + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return (bits ^ bits >> 29) * UINT64_C(0xbf58476d1ce4e5b9) >> 32;
}

template <typename Element, typename Words> static Element *upload(size_t count, Words word_at)
{
    std::vector<uint32_t> words(count);
    for (size_t i = 0; i < count; i++)
        words[i] = word_at(i);
    Element *buffer;
    check(cudaMalloc(&buffer, count * sizeof(uint32_t)));
    check(cudaMemcpy(buffer, words.data(), count * sizeof(uint32_t), cudaMemcpyHostToDevice));
    return buffer;
}

static double now()
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/* The first launch is not timed, since a tool may patch the kernel then. */
template <typename Launch> static void measure(const char *name, double seconds, Launch launch)
{
    launch();
    check(cudaDeviceSynchronize());
    std::vector<double> samples;
    for (double end = now() + seconds; samples.empty() || now() < end;) {
        double start = now();
        launch();
        check(cudaDeviceSynchronize());
        samples.push_back(now() - start);
    }
    std::sort(samples.begin(), samples.end());
    printf("%s %.9f 0\n", name, samples[samples.size() / 2]);
}

int main(int argument_count, char **arguments)
{
    int side = argument_count == 4 ? atoi(arguments[2]) : 0;
    if (side <= 0 || side % (4 * TILE) || side > 16384) {
        fputs("usage: suite SOURCE SIDE SECONDS, with SIDE a multiple of 64 up to 16384\n", stderr);
        return EXIT_FAILURE;
    }
    double seconds = atof(arguments[3]);
    int count = side * side, order = side / 4, rows = count / ROW_LENGTH;
    auto fraction = [](size_t i) { return 0x3f800000 | scrambled(i) >> 9; };
    float *out = upload<float>(count, [](size_t) { return 0; });
    float *a = upload<float>(count + BAND, fraction), *b = upload<float>(count + BAND, fraction);
    int *starts = upload<int>(rows + 1, [](size_t row) { return row * ROW_LENGTH + scrambled(row) % ROW_LENGTH; });
    int *columns = upload<int>(count + ROW_LENGTH, [](size_t i) { return i / ROW_LENGTH + scrambled(i) % BAND; });
    unsigned char *bytes = upload<unsigned char>(count, scrambled);
    const dim3 tile(TILE, TILE), square(side / TILE, side / TILE), product(order / TILE, order / TILE);
    int groups = count / GROUP, histogram_groups = groups * sizeof(uint32_t) / BYTES_PER_ITEM;

    puts("build 0");
    measure("streaming", seconds, [&] { streaming<<<groups, GROUP>>>(out, a, b, count); });
    measure("stencil", seconds, [&] { stencil<<<square, tile>>>(out, a, side); });
    measure("reduction", seconds, [&] { reduction<<<groups, GROUP, GROUP * sizeof(float)>>>(out, a, count); });
    measure("matrix_product", seconds, [&] { matrix_product<<<product, tile>>>(out, a, b, order); });
    measure("sparse_gather", seconds,
            [&] { sparse_gather<<<rows / GROUP, GROUP>>>(out, starts, columns, a, b, rows); });
    measure("histogram", seconds,
            [&] { histogram<<<histogram_groups, GROUP>>>((unsigned *)out, bytes, count * sizeof(uint32_t)); });
    return EXIT_SUCCESS;
}
