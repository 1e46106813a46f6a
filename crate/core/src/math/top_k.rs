//! Selection of the k highest scores.

/// Keeps the `limit` highest scores. Items must come in rising order, and the earlier wins a tie.
#[derive(Clone)]
pub struct TopK {
    limit: usize,
    threshold: f32,
    candidates: Vec<(f32, u32)>,
}

impl TopK {
    pub fn new(limit: usize) -> Self {
        let threshold = if limit == 0 { f32::INFINITY } else { f32::NEG_INFINITY };
        Self { limit, threshold, candidates: Vec::new() }
    }

    /// A NaN is never kept.
    #[inline]
    pub fn offer(&mut self, score: f32, item: usize) {
        if score > self.threshold {
            self.candidates.push((score, item as u32));
            if self.candidates.len() / 2 >= self.limit {
                self.trim();
                self.threshold = self.candidates[self.limit - 1].0;
            }
        }
    }

    /// A score must exceed this to be retained.
    #[inline]
    pub fn threshold(&self) -> f32 {
        self.threshold
    }

    fn trim(&mut self) {
        self.candidates.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        self.candidates.truncate(self.limit);
    }

    /// The items with their scores, highest first.
    pub fn into_sorted(mut self) -> impl Iterator<Item = (f32, usize)> {
        self.trim();
        self.candidates.into_iter().map(|(score, item)| (score, item as usize))
    }
}

/// The median of the scores that are not NaN, or 0 if there are none.
pub fn compute_median(scores: &[f32]) -> f32 {
    let ranked = scores.iter().filter(|score| !score.is_nan()).count();
    let mut upper_half = TopK::new(ranked.div_ceil(2));
    scores.iter().enumerate().for_each(|(row, &score)| upper_half.offer(score, row));
    upper_half.into_sorted().last().map_or(0.0, |(score, _)| score)
}
