//! Arithmetic on padded rows of topics.

use wide::f32x4;

/// Topics in one SIMD vector. Topic `k` is lane `k % LANES` of vector `k / LANES`.
pub const LANES: usize = 4;

/// Runs `$body` for each `$index` in `0..$width`, with the first 16 as straight-line code.
///
/// WebAssembly engines add a stack check and a pointer increment for each array to every iteration
/// of a loop, which doubles the cost of a short body. Constant indices become address offsets.
macro_rules! for_each_vector {
    ($index:ident in $width:expr => $body:block) => {
        for_each_vector!($index, $width, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($index:ident, $width:expr, $body:block, $($constant:literal)+) => {
        'unrolled: {
            let width: usize = $width;
            $(
                if width <= $constant {
                    break 'unrolled;
                }
                let $index: usize = $constant;
                $body
            )+
            #[allow(clippy::needless_range_loop)]
            for $index in 16..width $body
        }
    };
}
pub(crate) use for_each_vector;

#[inline(always)]
pub fn floats(row: &[f32x4]) -> &[f32] {
    bytemuck::cast_slice(row)
}

#[inline(always)]
pub fn floats_mut(row: &mut [f32x4]) -> &mut [f32] {
    bytemuck::cast_slice_mut(row)
}

/// A value for each topic, as a row padded with zeros.
pub fn padded(values: &[f32]) -> Vec<f32x4> {
    let mut row = vec![f32x4::ZERO; values.len().div_ceil(LANES)];
    floats_mut(&mut row)[..values.len()].copy_from_slice(values);
    row
}

pub fn interpolate([start, end]: [f32; 2], fraction: f32) -> f32 {
    start + (end - start) * fraction
}

/// The sum of the four lanes, in every lane.
#[inline(always)]
pub fn lane_sum(vector: f32x4) -> f32x4 {
    let halves = vector + vector.shuffle_consts::<2, 3, 0, 1>();
    halves + halves.shuffle_consts::<1, 0, 3, 2>()
}

#[inline]
pub fn sum(row: &[f32x4]) -> f32 {
    lane_sum(row.iter().fold(f32x4::ZERO, |total, &vector| total + vector)).to_array()[0]
}

#[inline]
pub fn dot(left: &[f32x4], right: &[f32x4]) -> f32 {
    let products = left.iter().zip(right).fold(f32x4::ZERO, |total, (&l, &r)| total + l * r);
    lane_sum(products).to_array()[0]
}

/// Writes the dot product of `row` with each of `rows`, which lie one after another, to `products`.
#[inline(never)]
pub fn multiply_rows(rows: &[f32x4], row: &[f32x4], products: &mut [f32]) {
    let width = row.len();
    // Four sums at once, since a single one waits for each addition.
    let (quads, rest) = products.as_chunks_mut::<4>();
    for (products, rows) in quads.iter_mut().zip(rows.chunks_exact(4 * width)) {
        let [a, b, c, d] = [0, 1, 2, 3].map(|index| &rows[index * width..][..width]);
        let mut sums = [f32x4::ZERO; 4];
        for ((((&value, &a), &b), &c), &d) in row.iter().zip(a).zip(b).zip(c).zip(d) {
            sums = [
                sums[0] + value * a,
                sums[1] + value * b,
                sums[2] + value * c,
                sums[3] + value * d,
            ];
        }
        *products = sums.map(|sum| lane_sum(sum).to_array()[0]);
    }
    for (product, other) in rest.iter_mut().zip(rows[4 * quads.len() * width..].chunks_exact(width))
    {
        *product = dot(row, other);
    }
}

pub fn scale(row: &mut [f32x4], factor: f32) {
    row.iter_mut().for_each(|vector| *vector *= f32x4::splat(factor));
}

/// Scales `row` to length 1. A row of zeros stays.
pub fn normalize(row: &mut [f32x4]) {
    scale(row, dot(row, row).max(1e-20).sqrt().recip());
}

#[inline]
pub fn add_scaled(target: &mut [f32x4], row: &[f32x4], factor: f32) {
    let factor = f32x4::splat(factor);
    for (target, &vector) in target.iter_mut().zip(row) {
        *target += vector * factor;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn row_kernels_agree_with_plain_loops() {
        let mut random = fastrand::Rng::with_seed(1);
        for topics in [1, 2, 3, 5, 50, 1024] {
            let mut draw = || (0..topics).map(|_| random.f32()).collect::<Vec<_>>();
            let (left, right) = (draw(), draw());
            let close = |fast: f32, plain: f32| (fast - plain).abs() <= 1e-5 * plain;
            assert!(close(sum(&padded(&left)), left.iter().sum()));
            let plain_dot = left.iter().zip(&right).map(|(l, r)| l * r).sum();
            assert!(close(dot(&padded(&left), &padded(&right)), plain_dot));

            let mut target = padded(&left);
            add_scaled(&mut target, &padded(&right), 3.0);
            let plain: Vec<_> = left.iter().zip(&right).map(|(l, r)| l + 3.0 * r).collect();
            assert_eq!(target, padded(&plain));
        }
    }
}
