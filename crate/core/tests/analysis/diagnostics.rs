use polytopic_core::evaluation::{DiagnosticOptions, JunkReason, diagnose};

use crate::models::{analysis, assert_near, two_languages};

#[test]
fn coherence_is_defined_where_a_top_word_is_in_no_document() {
    let topics = [vec![3.0, 2.0, 1.0], vec![1.0, 2.0, 3.0]];
    for documents in [vec![vec![vec![1, 2]], vec![vec![1]]], vec![vec![vec![]]]] {
        let analysis = analysis(&[(None, "absent|oar|sail")], &topics, &documents);
        for topic in diagnose(&analysis, &DiagnosticOptions::default()).unwrap() {
            assert!((-1.0..=1.0).contains(&topic.npmi) && topic.umass.is_finite());
        }
    }
}

#[test]
fn each_language_is_scored_on_the_documents_that_have_it() {
    let boats = &diagnose(&two_languages(), &DiagnosticOptions { words: 2 }).unwrap()[0];
    // "sail" is in one of the two documents with "oar", and "voile" in both with "rame".
    assert_near(boats.umass, 4.0 / 9.0 * 0.5_f64.ln(), 1e-6);
    assert_near(boats.exclusivity, 1.0, 1e-6);
}

#[test]
fn each_kind_of_junk_is_flagged_and_themes_are_not() {
    // Six topics of three words each: two themes, then one of each kind of junk.
    let topic = |index| (0..18).map(|word| if word / 3 == index { 1.0 } else { 0.0 }).collect();
    let document = |index: u32| {
        let theme = (0..9).map(|token| index % 2 * 3 + token % 3);
        let background = (0..3).filter(|bit| (index / 2) >> bit & 1 == 1).map(|bit| 6 + bit);
        let scattered = (index % 5 < 3).then_some(9 + index % 5);
        let one_off = (0..if index == 0 { 90 } else { 0 }).map(|token| 12 + token % 3);
        vec![theme.chain(background).chain(scattered).chain(one_off).collect()]
    };
    let words: Vec<_> = (0..18).map(|word| word.to_string()).collect();
    let (topics, documents): (Vec<_>, Vec<_>) =
        ((0..6).map(topic).collect(), (0..160).map(document).collect());
    let analysis = analysis(&[(None, &words.join("|"))], &topics, &documents);
    let topics = diagnose(&analysis, &DiagnosticOptions { words: 3 }).unwrap();
    assert!(!topics[0].junk && !topics[1].junk);
    use JunkReason::*;
    for (topic, reason) in topics[2..].iter().zip([Background, Incoherent, FewDocuments, Tiny]) {
        assert!(topic.junk && topic.junk_reasons.contains(&reason), "{topic:?}");
    }
}
