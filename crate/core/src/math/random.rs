use fastrand::Rng;

/// Random numbers keyed by `random_seed` and by a position in the data, never by thread or by timing.
pub fn random_stream(random_seed: u64, stream_key: &[usize]) -> Rng {
    let mix = |key: u64| Rng::with_seed(key).u64(..);
    Rng::with_seed(stream_key.iter().fold(mix(random_seed), |key, &part| mix(key ^ part as u64)))
}

/// Draws an index in proportion to `weights`, whose sum is `total`.
pub fn draw_index(weights: &[f32], total: f32, random: &mut fastrand::Rng) -> usize {
    let mut remaining = random.f32() * total;
    let is_drawn = |weight: &f32| {
        remaining -= weight;
        remaining < 0.0
    };
    weights.iter().position(is_drawn).unwrap_or(0)
}
