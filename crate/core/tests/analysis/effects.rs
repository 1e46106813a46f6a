use polytopic_core::effects::{
    NO_GROUP, SampleOptions, TrendVariables, UnshrunkShares, compute_trends,
};
use polytopic_core::model::Analysis;

use crate::models::{analysis, assert_near};

fn compute_shares(analysis: &Analysis) -> UnshrunkShares {
    UnshrunkShares::new(&analysis.model, analysis.corpus.document_terms()).unwrap()
}

#[test]
fn intervals_count_source_documents_and_not_passages() {
    let topics = [vec![1.0, 0.0], vec![0.0, 1.0]];
    let document = |boats| (0..10).map(|passage| vec![u32::from(passage >= boats); 1000]).collect();
    let documents = [document(4), document(5), document(6), vec![vec![]], document(9), document(1)];
    let shares = compute_shares(&analysis(&[(None, "oar|rye")], &topics, &documents));
    let variables =
        TrendVariables { groups: Some(vec![0, 0, 0, 0, 1, NO_GROUP]), ..Default::default() };
    let trends = compute_trends(&shares, &variables, &SampleOptions::default()).unwrap();
    let counts: Vec<_> = trends.cells.iter().map(|cell| cell.document_count).collect();
    assert_eq!((counts, trends.skipped_count), (vec![3, 1], 2));
    let means = trends.means;
    assert_near(means.mean[0], 0.5, 1e-6);
    // Student's t for two degrees of freedom is 4.302653.
    assert_near(means.high[0], 0.5 + 4.302653 / 10.0 / 3_f64.sqrt(), 1e-5);
    assert_near(means.mean[2], 0.9, 1e-5);
    assert!(means.low[2].is_nan());
}

#[test]
fn documents_of_one_word_average_to_the_mixture_that_they_were_drawn_from() {
    let topics = [vec![6.0, 3.0, 1.0], vec![1.0, 3.0, 6.0]];
    let documents = [(0, 35), (1, 30), (2, 35)].map(|(word, count)| vec![vec![word; count]]);
    let shares = compute_shares(&analysis(&[(None, "oar|the|rye")], &topics, &documents));
    // Four fifths of the first topic, and one of the second.
    let word_probabilities = [0.5, 0.3, 0.2];
    let rows = (0..3).map(|document| shares.get_row(document).unwrap());
    rows.clone().for_each(|row| assert_near(row[0] + row[1], 1.0, 1e-5));
    assert_near(
        rows.zip(word_probabilities).map(|(row, probability)| row[0] * probability).sum::<f32>(),
        0.8,
        1e-3,
    );
}

#[test]
fn copies_of_a_topic_and_a_topic_without_tokens_get_finite_shares() {
    let topics =
        [vec![1.0, 0.0, 0.0], vec![1.0, 0.0, 0.0], vec![0.0, 1.0, 0.0], vec![0.0, 0.0, 1.0]];
    let documents = [vec![vec![0; 100]], vec![vec![1; 100]]];
    let shares = compute_shares(&analysis(&[(None, "oar|rye|harp")], &topics, &documents));
    for (&found, expected) in shares.get_row(0).unwrap().iter().zip([0.5, 0.5, 0.0, 0.0]) {
        assert_near(found, expected, 1e-3);
    }
}
