/* Matrix products, shaped for 25 rows rather than thousands, and for sizes that only the step
 * knows.
 *
 * A warp makes a tile of 8 rows by 16 columns. Each lane sums all 8 rows of one quad of columns,
 * over an eighth of the depth, straight from the cache: 12 loads feed 128 multiply-adds. When there
 * are too few tiles to fill the card, `ways` warps share a tile's depth as well. At the end, each
 * lane of the first way holds one quad of one row. */
#pragma once

#include "engine/cuda/kernels/block.cuh"

/* A lane's part in a tile. Neighbouring lanes should read neighbouring memory: ALONG_DEPTH where
 * the right operand runs along the depth, and not where it runs along the columns. */
template <bool ALONG_DEPTH> struct Seat {
    static constexpr int SLICE_LANES = ALONG_DEPTH ? 1 : 4;
    int ways, way, slice, quad;

    __device__ explicit Seat(int sharing)
        : ways(sharing), way(warp() % sharing), slice(lane() / SLICE_LANES % TILE_ROWS),
          quad(ALONG_DEPTH ? lane() / TILE_ROWS : lane() % 4)
    {
    }

    /* Of the steps along the depth, this lane takes the first() and then every stride(). */
    __device__ int first() const
    {
        return way * TILE_ROWS + slice;
    }

    __device__ int stride() const
    {
        return ways * TILE_ROWS;
    }
};

struct Tile {
    float4 row[TILE_ROWS] = {};
};

/* Calls work(tile, real) for this warp's tiles, as block `part` of `parts`. All of a block's warps
 * must reach its barriers, so one with nothing to do is given the last tile again, as not real. */
template <class Work> DEVICE void each_tile(int tiles, int ways, int part, int parts, Work work)
{
    int each = WARPS / ways;
    for (int start = part * each; start < tiles; start += parts * each) {
        int tile = start + warp() / ways;
        work(min(tile, tiles - 1), tile < tiles && warp() % ways == 0);
    }
}

/* Adds up the lanes' and the ways' sums. The first way is left with row `slice`. */
template <bool ALONG_DEPTH> DEVICE float4 gather(Tile &tile, const Seat<ALONG_DEPTH> &seat)
{
    __shared__ float4 shares[THREADS];
#pragma unroll
    for (int half = TILE_ROWS / 2; half > 0; half /= 2)
#pragma unroll
        for (int r = 0; r < half; r++) {
            bool upper = seat.slice & half;
            float4 low = tile.row[r], high = tile.row[r + half];
            float4 sent = upper ? low : high;
#pragma unroll
            for (int i = 0; i < 4; i++)
                part(sent, i) = __shfl_xor_sync(ALL_LANES, part(sent, i), half * seat.SLICE_LANES);
            tile.row[r] = (upper ? high : low) + sent;
        }
    float4 sum = tile.row[0];
    if (seat.ways == 1)
        return sum;
    shares[threadIdx.x] = sum;
    __syncthreads();
    for (int way = 1; seat.way == 0 && way < seat.ways; way++)
        sum = sum + shares[threadIdx.x + way * WARP];
    __syncthreads();
    return sum;
}

/* A tile's rows of the left operand. Those past the last one repeat it. */
struct Band {
    const float *start;
    int width, last;

    __device__ Band(const float *matrix, int row_width, int first, int rows)
        : start(matrix + (size_t)first * row_width), width(row_width), last(rows - 1 - first)
    {
    }

    __device__ float4 at(int row, int column) const
    {
        return load(start + min(row, last) * width + column);
    }
};

/* x W', where this lane's four columns are the rows weight_row(0) to weight_row(3). */
template <class Row>
DEVICE float4 times_transpose(const Seat<true> &seat, Band x, const Array &weights, Row weight_row)
{
    Tile tile;
    const float *w[4];
#pragma unroll
    for (int i = 0; i < 4; i++)
        w[i] = value_row(weights, weight_row(i));
    for (int k = 4 * seat.first(); k < weights.width; k += 4 * seat.stride()) {
        float4 right[4] = {load(w[0] + k), load(w[1] + k), load(w[2] + k), load(w[3] + k)};
#pragma unroll
        for (int r = 0; r < TILE_ROWS; r++) {
            float4 left = x.at(r, k), &sum = tile.row[r];
            sum = quad_by([&](int i) { return add_dot(part(sum, i), left, right[i]); });
        }
    }
    return gather(tile, seat);
}

/* dy W, at `column`. The rows of dy have the shape of y; its padding is zero, so it does not matter
 * which row of W that meets. */
DEVICE float4 times(const Seat<false> &seat, Band dy, const Array &y, const Array &weights,
                    int column)
{
    Tile tile;
    for (int k = 4 * seat.first(); k < y.width; k += 4 * seat.stride()) {
        int group = k / y.stride * y.columns, output = k % y.stride;
        float4 right[4];
#pragma unroll
        for (int i = 0; i < 4; i++)
            right[i] = load(value_row(weights, group + min(output + i, y.columns - 1)) + column);
#pragma unroll
        for (int r = 0; r < TILE_ROWS; r++) {
            float4 left = dy.at(r, k);
            tile.row[r] = tile.row[r] + left.x * right[0] + left.y * right[1] + left.z * right[2] +
                          left.w * right[3];
        }
    }
    return gather(tile, seat);
}

DEVICE int bands_in(int rows)
{
    return (rows + TILE_ROWS - 1) / TILE_ROWS;
}

/* Calls work(first row, this lane's first column, real) for the tiles of a kernel's whole result.
 * Neighbouring warps take the same columns, and so the same weights. */
template <bool ALONG_DEPTH, class Work>
DEVICE void each_tile_of(int rows, int columns, const Seat<ALONG_DEPTH> &seat, Work work)
{
    int bands = bands_in(rows);
    each_tile(bands * (columns / TILE_COLUMNS), seat.ways, blockIdx.x, gridDim.x,
              [&](int tile, bool real) {
                  int first = tile % bands * TILE_ROWS;
                  work(first, tile / bands * TILE_COLUMNS + 4 * seat.quad,
                       real && first + seat.slice < rows);
              });
}
