use polytopic_core::corpus::WordId;
use polytopic_core::model::{Analysis, find_top_words};
use polytopic_core::query::{
    TopicDescription, TopicOptions, assign_token_topic, compute_topic_map, describe_topics,
    find_rarest_words, transpose_word_topics,
};

use crate::models::{analysis, assert_near, boats_and_grain, two_languages};

fn words(topic: &TopicDescription) -> Vec<&str> {
    topic.words.iter().map(|word| &word.word[..]).collect()
}

/// Two languages of 41 and 30 words, so that no size is a multiple of a vector.
fn create_random_model(topics: usize) -> Analysis {
    let mut random = fastrand::Rng::with_seed(topics as u64);
    let row = |_| (0..71).map(|_| random.u8(1..20).into()).collect();
    let list = |words: usize| (0..words).map(|word| word.to_string()).collect::<Vec<_>>().join("|");
    let table: Vec<_> = (0..topics).map(row).collect();
    analysis(&[(Some("a"), &list(41)), (Some("b"), &list(30))], &table, &[vec![vec![0, 50]]])
}

#[test]
fn transpose_and_top_k_match_scalar_reference() {
    for topics in [1, 2, 3, 5, 16, 37] {
        let model = create_random_model(topics).model;
        for language in 0..2 {
            let (range, table) = (model.word_range(language), &model.word_topics);
            let (turned, best) = (
                transpose_word_topics(&model, language).unwrap(),
                find_top_words(table, range.clone(), 7),
            );
            for (column, row) in turned.chunks(range.len()).enumerate() {
                assert!(row.iter().copied().eq(range.clone().map(|word| table.row(word)[column])));
                let mut sorted: Vec<_> = range.clone().collect();
                sorted.sort_by(|&a, &b| table.row(b)[column].total_cmp(&table.row(a)[column]));
                assert!(
                    best[column].iter().map(|word| word.index()).eq(sorted[..7].iter().copied())
                );
            }
        }
    }
}

#[test]
fn seed_words_are_marked_and_can_be_omitted() {
    let mut model = boats_and_grain().model;
    model.topics[0].seeds = vec![WordId(0)];
    let options = TopicOptions { words: 2, ..TopicOptions::default() };
    let boats = &describe_topics(&model, &options).unwrap()[0];
    assert_eq!(boats.words.iter().map(|word| word.seed).collect::<Vec<_>>(), [true, false]);
    let learned = describe_topics(&model, &TopicOptions { learned_only: true, ..options }).unwrap();
    assert_eq!(words(&learned[0]), ["sail", "keel"]);
    assert_eq!(learned[0].seeds[0].word, "oar");
}

#[test]
fn an_aligned_topic_has_words_and_a_share_in_each_language() {
    let options = TopicOptions { words: 2, ..TopicOptions::default() };
    let topics = describe_topics(&two_languages().model, &options).unwrap();
    assert_eq!(words(&topics[0]), ["oar", "sail", "rame", "voile"]);
    assert_near(topics[0].languages[0].share, 4.0 / 7.0, 1e-6);
    let thin = |index: usize| topics[index].languages.iter().map(|it| it.thin).collect::<Vec<_>>();
    assert_eq!([thin(0), thin(1)], [[false, false], [false, true]]);
}

#[test]
fn language_errors_list_the_known_languages() {
    let model = two_languages().model;
    for name in [None, Some("de")] {
        assert!(model.resolve_language(name).unwrap_err().to_string().ends_with("en, fr"));
    }
}

#[test]
fn the_map_is_finite_for_one_two_or_equal_topics() {
    let (a, b) = (vec![1.0, 1e-9], vec![1e-9, 1.0]);
    let map = |topics: &[Vec<f32>]| {
        compute_topic_map(&analysis(&[(None, "a|b")], topics, &[vec![vec![0]]]).model, 0..1)
            .unwrap()
    };
    for equal in [map(std::slice::from_ref(&a)), map(&[a.clone(), a.clone()])] {
        assert!(equal.iter().all(|point| point.x == 0.0 && point.y == 0.0));
    }
    let apart = map(&[a, b]);
    assert_near((apart[0].x - apart[1].x).abs(), 2_f64.ln(), 1e-5);
    assert_eq!([apart[0].y, apart[1].y], [0.0; 2]);
}

#[test]
fn a_shared_word_takes_the_topic_of_its_text() {
    let topics = [vec![1.0, 1.0, 0.0], vec![1.0, 0.0, 1.0]];
    let model = analysis(&[(None, "bank|river|loan")], &topics, &[vec![vec![0]]]).model;
    assert_eq!(assign_token_topic(&model, WordId(0), &[0.75, 0.25]), (0, 0.75));
    assert_eq!(assign_token_topic(&model, WordId(0), &[0.25, 0.75]), (1, 0.75));
}

#[test]
fn the_rarest_words_are_those_in_the_fewest_documents() {
    let rarest = find_rarest_words(&boats_and_grain().model.vocabulary, 3);
    let rarest: Vec<_> =
        rarest.iter().map(|it| (&it.word[..], it.documents, it.count as u32)).collect();
    assert_eq!(rarest, [("barley", 1, 1), ("oat", 2, 2), ("sail", 2, 3)]);
}

#[test]
fn sampling_a_large_vocabulary_keeps_the_divergence() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut topic =
        || (0..20_000).map(|rank| (1e-3 + random.f32().powi(8)) / (rank as f32 + 10.0)).collect();
    let words: Vec<_> = (0..20_000).map(|word| word.to_string()).collect();
    let model = analysis(&[(None, &words.join("|"))], &[topic(), topic()], &[vec![vec![0]]]).model;
    let term = |p: f32, q: f32| f64::from(0.5 * p * (2.0 * p / (p + q)).ln());
    let rows = (0..words.len()).map(|word| model.word_topics.row(word));
    let exact: f64 = rows.map(|row| term(row[0], row[1]) + term(row[1], row[0])).sum();
    let points = compute_topic_map(&model, 0..1).unwrap();
    assert_near((points[0].x - points[1].x).abs(), exact, 0.01 * exact);
}
