//! Natural cubic splines in the cardinal basis: function j is 1 at knot j, and 0 at the others.

/// Returns `degrees + 1` increasing knots at quantiles of `sorted_values`, as R's `ns` places them.
/// Where ties would repeat a knot, they are quantiles of `distinct_values`.
pub(super) fn choose_knots(
    sorted_values: &[f64],
    distinct_values: &[f64],
    degrees: usize,
) -> Vec<f64> {
    let compute_quantiles = |values: &[f64]| -> Vec<f64> {
        let compute_quantile = |knot: usize| {
            let position = knot as f64 * (values.len() - 1) as f64 / degrees as f64;
            let (low, high) = (values[position as usize], values[position.ceil() as usize]);
            low + position.fract() * (high - low)
        };
        (0..=degrees).map(compute_quantile).collect()
    };
    let knots = compute_quantiles(sorted_values);
    if knots.is_sorted_by(|a, b| a < b) { knots } else { compute_quantiles(distinct_values) }
}

pub(super) struct SplineBasis {
    knots: Vec<f64>,
    /// For each basis function, its second derivative at each knot.
    curvatures: Vec<Vec<f64>>,
}

impl SplineBasis {
    /// `knots` are at least two, and increase.
    pub fn new(knots: &[f64]) -> Self {
        let curvatures = (0..knots.len()).map(|function| solve_curvatures(knots, function));
        Self { knots: knots.to_vec(), curvatures: curvatures.collect() }
    }

    /// Writes each function's value at `x`. Beyond the outer knots they are linear.
    pub fn write_values(&self, x: f64, values: &mut [f64]) {
        let knots = &self.knots;
        let left = knots.partition_point(|&knot| knot <= x).clamp(1, knots.len() - 1) - 1;
        let width = knots[left + 1] - knots[left];
        let fraction = (x - knots[left]) / width;
        // t³ − t within the interval, and its tangent outside.
        let compute_weight = |t: f64| {
            let inside = t.clamp(0.0, 1.0);
            let slope = 3.0 * inside * inside - 1.0;
            (inside * inside * inside - inside + slope * (t - inside)) * width * width / 6.0
        };
        let (left_weight, right_weight) =
            (compute_weight(1.0 - fraction), compute_weight(fraction));
        for (value, curvatures) in values.iter_mut().zip(&self.curvatures) {
            *value = left_weight * curvatures[left] + right_weight * curvatures[left + 1];
        }
        values[left] += 1.0 - fraction;
        values[left + 1] += fraction;
    }
}

/// Solves the spline's tridiagonal system by the Thomas algorithm.
fn solve_curvatures(knots: &[f64], function: usize) -> Vec<f64> {
    let (mut curvatures, mut upper) = (vec![0.0; knots.len()], vec![0.0; knots.len()]);
    let get_value = |knot: usize| f64::from(knot == function);
    for knot in 1..knots.len() - 1 {
        let (before, after) = (knots[knot] - knots[knot - 1], knots[knot + 1] - knots[knot]);
        let slope_change = (get_value(knot + 1) - get_value(knot)) / after
            - (get_value(knot) - get_value(knot - 1)) / before;
        let pivot = 2.0 * (before + after) - before * upper[knot - 1];
        upper[knot] = after / pivot;
        curvatures[knot] = (6.0 * slope_change - before * curvatures[knot - 1]) / pivot;
    }
    for knot in (1..knots.len() - 1).rev() {
        curvatures[knot] -= upper[knot] * curvatures[knot + 1];
    }
    curvatures
}
