/* One kernel updates every parameter. As on the CPU, a gradient is summed in registers and used at
 * once, never stored; to clip, a first pass sums it only to measure it. */
#pragma once

#include "engine/cuda/kernels/product.cuh"
#include "engine/cuda/kernels/rows.cuh"

/* The optimiser's step, with L2, on one quad of a parameter. */
DEVICE void step_quad(const Step &step, const Portion &portion, int row, int column,
                      float4 gradient)
{
    float *weights = portion.weights + (size_t)row * portion.width + column;
    float *means = portion.moments + (size_t)row * 2 * portion.width + column;
    float *squares = means + portion.width;
    float4 weight = load(weights), mean = load(means), square = load(squares);
    float rate = step.rate * portion.pace;
    gradient = gradient + 2 * step.l2 * weight;
    store(weights, quad_by([&](int i) {
              float w = part(weight, i), g = part(gradient, i);
              switch (step.optimizer) {
              case OPTIMIZER_ADAM:
                  return formula_adam(w, g, &part(mean, i), &part(square, i), rate);
              case OPTIMIZER_ADAGRAD: return formula_adagrad(w, g, &part(square, i), rate);
              default: return w - rate * g;
              }
          }));
    store(means, mean);
    store(squares, square);
}

/* A warp takes a stretch of one row, a quad to a lane. */
template <class Use> DEVICE void table_gradient(const Step *step, const Portion &portion, Use use)
{
    const Sums sums = within<Sums>(step, step->sums)[portion.sums];
    int stretches = (portion.width + 4 * WARP - 1) / (4 * WARP);
    auto each_quad = [&](int rows, auto work) {
        for (int i = portion.part * WARPS + warp(); i < rows * stretches;
             i += portion.parts * WARPS)
            if (int column = 4 * (i % stretches * WARP + lane()); column < portion.width)
                work(i / stretches, column);
    };
    each_quad(sums.count, [&](int i, int column) {
        const Sum sum = within<Sum>(step, sums.sums)[i];
        use(sum.id, column, add_up(step, sums, sum, column));
    });
    each_quad(step->dense ? portion.rows : 0, [&](int id, int column) {
        if (!(within<uint32_t>(step, sums.present)[id / 32] >> id % 32 & 1))
            use(id, column, quad_of(0));
    });
}

/* Adds left(row) x right(row) over a share's rows. `left` gives NULL for a row that adds nothing.
 */
template <class Left>
DEVICE void add_outers(Tile &tile, const Seat<false> &seat, int rows, const float *right,
                       int right_width, Left left)
{
#pragma unroll 4
    for (int row = seat.first(); row < rows; row += seat.stride()) {
        const float *factors = left(row);
        float4 low = factors ? load(factors) : quad_of(0);
        float4 high = factors ? load(factors + 4) : quad_of(0);
        float4 vector = load(right + (size_t)row * right_width);
#pragma unroll
        for (int r = 0; r < 4; r++) {
            tile.row[r] = tile.row[r] + part(low, r) * vector;
            tile.row[r + 4] = tile.row[r + 4] + part(high, r) * vector;
        }
    }
}

DEVICE void add_share(Tile &tile, const Seat<false> &seat, const Step *step, const Share share,
                      int group, int first, int column)
{
    int rows = step->rows[share.extent];
    const float *right = share.pair.right + group * share.right_group + column;
    int right_width = share.pair.right_width;
    auto left = [&](int row) {
        return share.pair.left + (size_t)row * share.pair.left_width + group * share.left_group +
               first;
    };
    if (share.factor == FACTOR_ONE) {
#pragma unroll 8
        for (int row = seat.first(); row < rows; row += seat.stride())
            tile.row[0] = tile.row[0] + load(right + (size_t)row * right_width);
    } else if (share.factor == FACTOR_ROW) {
        add_outers(tile, seat, rows, right, right_width, left);
    } else {
        const Vertex *vertices = within<Vertex>(step, step->vertices);
        add_outers(tile, seat, rows, right, right_width, [&](int row) -> const float * {
            int from = share.factor == FACTOR_CHILD ? vertices[row].child[group] : row;
            if (vertices[row].kind != share.node_kind || from < 0)
                return NULL;
            return share.factor == FACTOR_FEATURES ? vertices[row].features : left(from);
        });
    }
}

/* One product over every use, hop and time. */
template <class Use> DEVICE void matrix_gradient(const Step *step, const Portion &portion, Use use)
{
    Seat<false> seat(portion.ways);
    int bands = bands_in(portion.rows);
    int across = portion.width / TILE_COLUMNS;
    each_tile(portion.groups * bands * across, seat.ways, portion.part, portion.parts,
              [&](int index, bool real) {
                  int first = index % bands * TILE_ROWS;
                  int column = index / bands % across * TILE_COLUMNS + 4 * seat.quad;
                  int group = index / bands / across;
                  Tile tile;
                  for (int s = 0; s < portion.share_count; s++)
                      add_share(tile, seat, step, portion.shares[s], group, first, column);
                  float4 sum = gather(tile, seat);
                  if (real && first + seat.slice < portion.rows)
                      use(group * portion.rows + first + seat.slice, column, sum);
              });
}

/* Calls use(row, column, quad) for this thread's share of the gradient. */
template <class Use> DEVICE void each_gradient(const Step *step, const Portion &portion, Use use)
{
    if (portion.shares)
        matrix_gradient(step, portion, use);
    else
        table_gradient(step, portion, use);
}

KERNEL(measure_kernel, THREADS, 2)
{
    __shared__ float by_warp[WARPS];
    const Portion portion = call.portions[blockIdx.x];
    float squares = 0;
    each_gradient(call.context.step, portion,
                  [&](int, int, float4 quad) { squares = add_dot(squares, quad, quad); });
    squares = lanes_sum(squares);
    if (lane() == 0)
        by_warp[warp()] = squares;
    __syncthreads();
    if (warp() > 0)
        return;
    squares = warp_sum(WARPS, [&](int i) { return by_warp[i]; });
    if (lane() == 0)
        call.squares[blockIdx.x] = squares;
}

KERNEL(update_kernel, THREADS, 2)
{
    const Step *step = call.context.step;
    const Portion portion = call.portions[blockIdx.x];
    float scale = 1;
    if (step->clip > 0)
        scale =
            formula_clip(warp_sum(gridDim.x, [&](int i) { return call.squares[i]; }), step->clip);
    each_gradient(step, portion, [&](int row, int column, float4 quad) {
        step_quad(*step, portion, row, column, scale * quad);
    });
}
