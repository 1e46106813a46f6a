//! Against gensim and pyLDAvis. scripts/reference/diagnostics.py wrote their values.

use std::collections::BTreeMap;

use polytopic_core::evaluation::{DiagnosticOptions, diagnose};
use polytopic_core::export::ldavis;
use polytopic_core::model::Analysis;
use polytopic_core::query::{TopicOptions, compute_topic_map, describe_topics};

use crate::models::{analysis, assert_near};

#[derive(serde::Deserialize)]
struct Reference {
    topics: Vec<Vec<f32>>,
    tokens: Vec<f64>,
    documents: Vec<Vec<u32>>,
    umass: Vec<f64>,
    npmi: Vec<f64>,
    entropy: Vec<f64>,
    relevant: BTreeMap<String, Vec<Vec<String>>>,
    salient: Vec<String>,
    map: Vec<[f64; 2]>,
}

/// Each document is cut in two, because coherence must count whole documents.
fn reference() -> (Reference, Analysis) {
    let reference: Reference =
        serde_json::from_str(include_str!("../fixtures/diagnostics.json")).unwrap();
    let words: Vec<_> = (0..reference.topics[0].len()).map(|word| format!("w{word}")).collect();
    let halves = |words: &Vec<u32>| words.chunks(13).map(<[u32]>::to_vec).collect();
    let documents: Vec<_> = reference.documents.iter().map(halves).collect();
    let mut analysis = analysis(&[(None, &words.join("|"))], &reference.topics, &documents);
    for (topic, &tokens) in analysis.model.topics.iter_mut().zip(&reference.tokens) {
        topic.tokens = vec![tokens];
    }
    (reference, analysis)
}

#[test]
fn coherence_equals_gensims_and_entropy_scipys() {
    let (reference, analysis) = reference();
    for (index, topic) in
        diagnose(&analysis, &DiagnosticOptions::default()).unwrap().iter().enumerate()
    {
        assert_near(topic.umass, reference.umass[index], 1e-9);
        assert_near(topic.npmi, reference.npmi[index], 1e-9);
        assert_near(topic.entropy, reference.entropy[index], 1e-5);
    }
}

#[test]
fn relevance_equals_pyldavis() {
    let (reference, analysis) = reference();
    for (lambda, expected) in &reference.relevant {
        let options =
            TopicOptions { relevance: lambda.parse().unwrap(), ..TopicOptions::default() };
        for (topic, expected) in
            describe_topics(&analysis.model, &options).unwrap().iter().zip(expected)
        {
            assert!(topic.words.iter().map(|word| &word.word).eq(expected), "at λ = {lambda}");
        }
    }
}

#[test]
fn topic_map_matches_pyldavis_up_to_reflection() {
    let (reference, analysis) = reference();
    let points = compute_topic_map(&analysis.model, 0..1).unwrap();
    let mirror = [
        (points[0].x * reference.map[0][0]).signum(),
        (points[0].y * reference.map[0][1]).signum(),
    ];
    for (point, [x, y]) in points.iter().zip(reference.map) {
        assert_near(point.x * mirror[0], x, 1e-4);
        assert_near(point.y * mirror[1], y, 1e-4);
    }
}

#[test]
fn salient_terms_match_pyldavis() {
    let (reference, analysis) = reference();
    let mut file = Vec::new();
    ldavis::write(&mut file, &analysis.model, 0).unwrap();
    let file: serde_json::Value = serde_json::from_slice(&file).unwrap();
    assert_eq!(file["tinfo"]["Term"].as_array().unwrap()[..30], reference.salient[..]);
}
