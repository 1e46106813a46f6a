use polytopic_core::corpus::{Content, DocumentText, WordId};

use polytopic_core::model::Analysis;
use polytopic_core::query::{DocumentRanker, FindOptions, Found, Order, SearchQuery};

use crate::models::{analysis, assert_near, boats_and_grain, two_languages};

fn create_ranker(analysis: &Analysis) -> DocumentRanker<'_> {
    DocumentRanker::new(analysis, &FindOptions::default(), None).unwrap()
}

fn list_documents(found: &Found) -> Vec<u32> {
    found.hits.iter().map(|hit| hit.document).collect()
}

#[test]
fn passages_are_summed_and_an_empty_document_keeps_its_row() {
    let table = boats_and_grain().topic_proportions(false).to_matrix(1..4).unwrap();
    assert_eq!(table.empty, [1]);
    for (&found, expected) in
        table.values.iter().zip([0.5, 0.5, 0.1 / 4.2, 4.1 / 4.2, 3.1 / 5.2, 2.1 / 5.2])
    {
        assert_near(found, expected, 1e-6);
    }
}

#[test]
fn an_empty_document_has_no_top_topic() {
    let top = boats_and_grain().topic_proportions(false).find_top_topics(0..3);
    assert_eq!((top.top, top.runner_up), (vec![0, -1, 1], vec![1, -1, 0]));
}

#[test]
fn empty_documents_are_neither_ranked_nor_similar() {
    let analysis = boats_and_grain();
    assert_eq!(
        list_documents(&create_ranker(&analysis).rank_by_topic(0, Order::Top, 1).unwrap()),
        [0, 4, 3, 2]
    );
    assert_eq!(create_ranker(&analysis).rank_by_similarity(1, None).unwrap().total, 0);
    assert_eq!(
        list_documents(&create_ranker(&analysis).rank_by_similarity(0, None).unwrap()),
        [4, 3, 2]
    );
}

#[test]
fn typical_and_random_documents_are_led_by_the_topic() {
    let analysis = boats_and_grain();
    assert_eq!(
        list_documents(&create_ranker(&analysis).rank_by_topic(0, Order::Typical, 1).unwrap()),
        [4, 3, 0]
    );
    let draw = |seed| {
        list_documents(&create_ranker(&analysis).rank_by_topic(0, Order::Random, seed).unwrap())
    };
    let mut firsts: Vec<_> = (0..20).map(|seed| draw(seed)[0]).collect();
    firsts.sort_unstable();
    firsts.dedup();
    assert_eq!(firsts, [0, 3, 4]);
    assert_eq!(draw(7), draw(7));
}

#[test]
fn a_hit_has_its_highest_scoring_passage() {
    let analysis = boats_and_grain();
    let only_the_long_one =
        DocumentRanker::new(&analysis, &FindOptions::default(), Some(&[3])).unwrap();
    let passages: Vec<_> =
        only_the_long_one.rank_by_each_topic().iter().map(|hits| hits[0].passage).collect();
    assert_eq!(passages, [1, 0]);
    let sail = create_ranker(&analysis).rank_by_terms(&[WordId(1)], None).unwrap();
    let positions: Vec<_> =
        sail.hits.iter().map(|hit| (hit.document, hit.passage, hit.score)).collect();
    assert_eq!(positions, [(3, 1, 2.0), (0, 0, 1.0)]);
}

#[test]
fn pages_of_passages_concatenate_to_the_ranking() {
    let analysis = boats_and_grain();
    let page = |skip, count| {
        let options = FindOptions { skip, count, passages: true, language: None };
        DocumentRanker::new(&analysis, &options, None)
            .unwrap()
            .rank_by_topic(1, Order::Top, 1)
            .unwrap()
            .hits
    };
    assert_eq!([page(0, 2), page(2, 2), page(4, 2)].concat(), page(0, u32::MAX));
    assert_eq!(page(0, u32::MAX).len(), 5);
}

#[test]
fn a_query_finds_documents_in_another_language() {
    let analysis = two_languages();
    let mut tokenized = analysis.model.vocabulary.create_tokenized_corpus();
    let content = Content::Tokens(&["sail"]);
    tokenized.push(&[DocumentText { document_index: 0, language: Some("en"), content }]).unwrap();
    let query = SearchQuery::new(&analysis.model, tokenized).unwrap();
    let search = |language: Option<&str>| {
        let options = FindOptions { language: language.map(String::from), ..Default::default() };
        let ranker = DocumentRanker::new(&analysis, &options, None).unwrap();
        let (found, literal_count) = ranker.rank_by_query(&query).unwrap();
        (list_documents(&found), literal_count)
    };
    assert_eq!(search(Some("fr")), (vec![0, 2], Some(1)));
    assert_eq!(search(None), (vec![0, 2, 3, 1], Some(1)));
}

#[test]
fn identical_rows_are_ranked_once_with_their_count() {
    let topics = [vec![1.0, 1.0, 0.0], vec![0.0, 0.0, 1.0]];
    let copy = vec![vec![0, 0, 1]];
    let cut_copy = vec![vec![0], vec![0, 1]];
    let corpus = [copy.clone(), vec![vec![0, 1]], copy.clone(), cut_copy, vec![vec![0, 2]], copy];
    let analysis = analysis(&[(None, "oar|sail|rye")], &topics, &corpus);
    let list = |found: Found| {
        assert_eq!(found.total as usize, found.hits.len());
        let mut hits: Vec<_> = found.hits.iter().map(|hit| (hit.document, hit.copies)).collect();
        hits.sort_unstable();
        hits
    };
    let rank = |passages, among| {
        let options = FindOptions { passages, ..FindOptions::default() };
        let ranker = DocumentRanker::new(&analysis, &options, among).unwrap();
        list(ranker.rank_by_topic(0, Order::Top, 1).unwrap())
    };
    assert_eq!(rank(false, None), [(0, 4), (1, 1), (4, 1)]);
    assert_eq!(rank(false, Some(&[5, 2, 4])), [(2, 2), (4, 1)]);
    assert_eq!(rank(true, None), [(0, 3), (1, 2), (3, 1), (4, 1)]);
    let similar = create_ranker(&analysis).rank_by_similarity(0, None).unwrap();
    assert_eq!(list(similar), [(1, 1), (2, 3), (4, 1)]);
    assert_eq!(create_ranker(&analysis).rank_by_each_topic()[0].len(), 3);
}
