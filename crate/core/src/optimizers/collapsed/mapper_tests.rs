use super::*;
use crate::math::{floats, padded};

const TOPIC_COUNTS: [usize; 6] = [1, 2, 3, 5, 50, 1024];
const ETA: f32 = 0.03125;

fn add_to_row(assignment: &TopicAssignment, row: &mut [f32x4]) {
    let (width, unused) = (row.len(), &mut row.to_vec());
    assignment.add_to_tables([row, unused], width, assignment.count());
}

/// One entry of count 2, and tables that hold it among random counts.
struct Case {
    assignment: TopicAssignment,
    own: Vec<f32>,
    word: Vec<f32>,
    passage: Vec<f32>,
    alpha: Vec<f32>,
    inverse_totals: Vec<f32>,
}

impl Case {
    fn new(topics: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(topics as u64);
        let assignment = TopicAssignment::new(0, 0, 2).in_topic(topics / 2);
        let own: Vec<f32> = (0..topics).map(|topic| f32::from(topic == topics / 2)).collect();
        let mut counts = |base: f32| -> Vec<f32> {
            own.iter()
                .map(|own| base + 2.0 * own + f32::from(random.u8(..9)).powi(2) / 4.0)
                .collect()
        };
        let (word, passage) = (counts(ETA), counts(0.0));
        let mut positive = || (0..topics).map(|_| 0.01 + random.f32()).collect();
        Self { assignment, own, word, passage, alpha: positive(), inverse_totals: positive() }
    }

    fn plain_weights(&self, off_word: f32, off_passage: f32) -> Vec<f32> {
        let weigh = |k: usize| {
            (self.word[k] - off_word * self.own[k]).max(ETA)
                * ((self.passage[k] - off_passage * self.own[k]).max(0.0) + self.alpha[k])
                * self.inverse_totals[k]
        };
        (0..self.own.len()).map(weigh).collect()
    }

    fn with_mapper<T>(&self, run: impl FnOnce(Mapper, &mut Scratch) -> T) -> T {
        let (alpha, inverse_totals) = (padded(&self.alpha), padded(&self.inverse_totals));
        let discounts = Discounts { word: 0.5, passage: 2.0 };
        run(
            Mapper::new(AlphaRows::shared(&alpha), &inverse_totals, ETA, discounts),
            &mut Scratch::default(),
        )
    }
}

#[test]
fn expected_counts_match_scalar_reference() {
    for topics in TOPIC_COUNTS {
        let case = Case::new(topics);
        let mut sums = padded(&vec![0.0; topics]);
        case.with_mapper(|mapper, scratch| {
            let rows = [&padded(&case.word)[..], &padded(&case.passage)];
            mapper.add_expected_counts(&[case.assignment], rows, &mut sums, scratch);
        });
        let plain = case.plain_weights(1.0, 1.0);
        let total: f32 = plain.iter().sum();
        for (fast, plain) in floats(&sums).iter().zip(&plain) {
            assert!((fast / (2.0 * plain / total) - 1.0).abs() < 1e-4, "{topics} topics");
        }
        assert!(floats(&sums)[topics..].iter().all(|&tokens| tokens == 0.0));
    }
}

#[test]
fn samples_average_to_the_plain_distribution() {
    const DRAWS: usize = 20_000;
    for topics in TOPIC_COUNTS {
        let case = Case::new(topics);
        let (word, passage) = (padded(&case.word), padded(&case.passage));
        let mut drawn = padded(&vec![0.0; topics]);
        let mut random = fastrand::Rng::with_seed(7);
        let plain_total: f32 = case.plain_weights(2.0, 2.0).iter().sum();
        case.with_mapper(|mapper, scratch| {
            for _ in 0..DRAWS {
                let mut assignment = case.assignment;
                let total =
                    mapper.draw(&mut assignment, [&word, &passage], scratch, random.u32(..));
                assert!((total / plain_total - 1.0).abs() < 1e-4);
                add_to_row(&assignment, &mut drawn);
            }
        });
        let plain = case.plain_weights(2.5, 4.0);
        let total: f32 = plain.iter().sum();
        for (tokens, plain) in floats(&drawn).iter().zip(&plain) {
            let (share, expected) = (tokens / (2 * DRAWS) as f32, plain / total);
            // Five standard errors, and the rounding of the lane's share to 128ths.
            let allowed = 5.0 * (expected / DRAWS as f32).sqrt()
                + (0.02 * expected).max(0.5 / RESPONSIBILITY_SCALE * f32::from(topics <= 5));
            assert!((share - expected).abs() <= allowed, "{topics} topics: {share} for {expected}");
        }
        assert!(floats(&drawn)[topics..].iter().all(|&tokens| tokens == 0.0));
    }
}

#[test]
fn mapping_keeps_tables_consistent_with_assignments() {
    for topics in TOPIC_COUNTS {
        let case = Case::new(topics);
        let mut entries: Vec<_> = (0..100)
            .map(|n| TopicAssignment::new(0, 0, 1 + n % 7).in_topic(n as usize % topics))
            .collect();
        let counted = |entries: &[TopicAssignment]| {
            let mut row = padded(&vec![0.0; topics]);
            entries.iter().for_each(|assignment| add_to_row(assignment, &mut row));
            row
        };
        let (mut word, mut passage) = (counted(&entries), counted(&entries));
        case.with_mapper(|mapper, _| mapper.map(&mut entries, &mut word, &mut passage, 1));
        assert_eq!(word, counted(&entries));
        assert_eq!(passage, counted(&entries));
    }
}

#[test]
fn each_passage_uses_its_own_row_of_alpha() {
    // Passage 0 admits only topic 1, and passage 1 only topic 6.
    let rows = [1, 6].map(|admitted| {
        padded(&(0..8).map(|topic| if topic == admitted { 1e4 } else { 1e-6 }).collect::<Vec<_>>())
    });
    let (values, inverse_totals) = (rows.concat(), padded(&[1.0; 8]));
    let mapper = Mapper::new(
        AlphaRows { values: &values, row_stride: 2 },
        &inverse_totals,
        1.0,
        Discounts::default(),
    );
    let mut entries = [0, 1].map(|passage| TopicAssignment::new(0, passage, 1).in_topic(3));
    let (mut words, mut passages) = (vec![f32x4::ZERO; 2], vec![f32x4::ZERO; 4]);
    entries.iter().for_each(|entry| entry.add_to_tables([&mut words, &mut passages], 2, 1.0));
    mapper.map(&mut entries, &mut words, &mut passages, 1);
    let expected: Vec<f32> = (0..16).map(|cell| f32::from(cell == 1 || cell == 8 + 6)).collect();
    assert_eq!(floats(&passages), expected);
}
