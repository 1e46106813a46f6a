//! Topics from embeddings, on short texts in two languages that share no word.

use std::sync::Arc;

use polytopic_core::corpus::{
    Content, Corpus, CorpusBuilder, CorpusError, CorpusOptions, DocumentText, Embeddings,
    TokenizedCorpus,
};
use polytopic_core::evaluation::{DiagnosticOptions, diagnose};
use polytopic_core::model::{Analysis, Model};
use polytopic_core::query::{DocumentRanker, FindOptions, SearchQuery};
use polytopic_core::storage::model_file;
use polytopic_core::training::{
    Refinement, SeedCategory, TopicsOption, TrainOptions, Trainer, train,
};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use serde_json::json;

use crate::planted::{METHODS, assert_valid, create_options};

const COLUMNS: usize = 32;
const LANGUAGES: [&str; 2] = ["en", "de"];
const SUBJECTS: usize = 4;

#[derive(Clone)]
struct Answer {
    subject: usize,
    language: &'static str,
    tokens: Vec<String>,
    embedding: Vec<f32>,
}

/// An embedding says more of its language than of its subject, and half of the words say nothing.
fn create_answers(count: usize, subjects: std::ops::Range<usize>, seed: u64) -> Vec<Answer> {
    let random = &mut SmallRng::seed_from_u64(seed);
    let create_answer = |index: usize| {
        let (language_index, subject) = (index % 2, subjects.start + index / 2 % subjects.len());
        let language = LANGUAGES[language_index];
        let mut draw_word =
            |group: usize| format!("{language}{group}w{}", random.random_range(0..8));
        let tokens = vec![draw_word(subject), draw_word(subject), draw_word(98), draw_word(99)];
        let mut embedding: Vec<f32> =
            (0..COLUMNS).map(|_| 0.15 * random.sample::<f32, _>(StandardNormal)).collect();
        embedding[subject] += 1.0;
        embedding[COLUMNS - 1 - language_index] += 2.0;
        Answer { subject, language, tokens, embedding }
    };
    (0..count).map(create_answer).collect()
}

fn push_answers(tokenized: &mut TokenizedCorpus, answers: &[Answer]) {
    for (document_index, answer) in answers.iter().enumerate() {
        let tokens: Vec<&str> = answer.tokens.iter().map(String::as_str).collect();
        let (language, content) = (Some(answer.language), Content::Tokens(&tokens));
        tokenized.push(&[DocumentText { document_index, language, content }]).unwrap();
    }
    let values: Vec<f32> = answers.iter().flat_map(|answer| answer.embedding.clone()).collect();
    let (columns, is_predicted) = (answers[0].embedding.len(), vec![false; answers.len()]);
    tokenized
        .set_embeddings(Embeddings::new(&values, columns, &is_predicted, None).unwrap())
        .unwrap();
}

fn build_corpus(answers: &[Answer]) -> Arc<Corpus> {
    let mut builder = CorpusBuilder::new(CorpusOptions::default()).unwrap();
    push_answers(builder.documents_mut(), answers);
    Arc::new(builder.finish().unwrap())
}

fn tokenize(model: &Model, answers: &[Answer]) -> TokenizedCorpus {
    let mut tokenized = model.vocabulary.create_tokenized_corpus();
    push_answers(&mut tokenized, answers);
    tokenized
}

fn train_answers(answers: &[Answer]) -> Analysis {
    train(build_corpus(answers), &TrainOptions::topics(SUBJECTS)).unwrap()
}

fn list_top_topics(analysis: &Analysis) -> Vec<i32> {
    let rows = analysis.topic_proportions(false);
    rows.find_top_topics(rows.all()).top
}

/// Returns each subject's topic, after asserting that it has its own, with 95% of its answers.
fn assert_subjects_have_topics(top_topics: &[i32], answers: &[Answer]) -> Vec<i32> {
    let mut topics = Vec::new();
    for subject in 0..=answers.iter().map(|answer| answer.subject).max().unwrap() {
        let rows = answers.iter().zip(top_topics).filter(|(answer, _)| answer.subject == subject);
        let mut own: Vec<i32> = rows.map(|(_, &topic)| topic).collect();
        own.sort_unstable();
        let topic = own[own.len() / 2];
        let count = own.iter().filter(|&&other| other == topic).count();
        assert!(
            100 * count >= 95 * own.len() && !topics.contains(&topic),
            "subject {subject}: {own:?}"
        );
        topics.push(topic);
    }
    topics
}

fn refine(analysis: &Analysis, changes: serde_json::Value, corpus: Arc<Corpus>) -> Analysis {
    let changes: Refinement = serde_json::from_value(changes).unwrap();
    Trainer::refine(analysis, &changes, corpus, u64::MAX).unwrap().finish().unwrap()
}

#[test]
fn topics_are_the_subjects_with_words_in_each_language() {
    let answers = create_answers(400, 0..SUBJECTS, 1);
    let corpus = build_corpus(&answers);
    assert!(!corpus.vocabulary().is_aligned());
    for (method, starts) in METHODS.into_iter().flat_map(|method| [(method, 1.0), (method, 2.0)]) {
        let options = TrainOptions { starts, ..create_options(SUBJECTS, method) };
        let analysis = train(corpus.clone(), &options).unwrap();
        assert_valid(&analysis);
        let topics = assert_subjects_have_topics(&list_top_topics(&analysis), &answers);
        for language in LANGUAGES {
            let word =
                analysis.model.find_word(&format!("{language}2w0"), Some(language)).unwrap()[0];
            let row = analysis.model.word_topics.row(word.index());
            assert!(row[topics[2] as usize] > 0.7 * row.iter().sum::<f32>(), "{method:?}: {row:?}");
        }
    }
}

#[test]
fn auto_counts_the_subjects_and_not_the_languages() {
    let answers = create_answers(400, 0..SUBJECTS, 1);
    let options =
        TrainOptions { topics: TopicsOption::Named("auto".into()), ..TrainOptions::default() };
    assert_eq!(train(build_corpus(&answers), &options).unwrap().model.topics.len(), SUBJECTS);
}

#[test]
fn a_seed_in_one_language_leads_its_subject_in_both() {
    let answers = create_answers(400, 0..SUBJECTS, 1);
    let seed_words =
        vec![SeedCategory::new("third", &["de2w0"]), SeedCategory::new("first", &["en0w1"])];
    let options = TrainOptions { seed_words, ..TrainOptions::topics(SUBJECTS) };
    let top_topics = list_top_topics(&train(build_corpus(&answers), &options).unwrap());
    let topics = assert_subjects_have_topics(&top_topics, &answers);
    assert_eq!((topics[2], topics[0]), (0, 1));
}

#[test]
fn a_loaded_model_gives_a_training_text_its_row_and_places_unknown_words_by_meaning() {
    let answers = create_answers(400, 0..SUBJECTS, 1);
    let analysis = train_answers(&answers);
    let model = model_file::load(&model_file::save(&analysis.model).unwrap()).unwrap();
    let infer = |answers: &[Answer]| {
        model.infer(&model.encode(tokenize(&model, answers)).unwrap().document_terms).unwrap()
    };
    assert!(infer(&answers) == *analysis.passage_topics);

    let unknown = Answer { tokens: vec!["unseen".into()], ..answers[5].clone() };
    let counts = infer(&[unknown]);
    assert!(
        counts.row(0)[list_top_topics(&analysis)[5] as usize]
            > 0.9 * counts.row(0).iter().sum::<f32>()
    );

    let short = Answer { embedding: vec![1.0; 3], ..answers[5].clone() };
    let error = model.encode(tokenize(&model, &[short])).unwrap_err();
    assert_eq!(
        error.to_string(),
        "expected embeddings of 32 numbers, but got embeddings of 3 numbers"
    );
}

#[test]
fn the_model_depends_on_neither_the_order_of_rows_nor_the_thread_count() {
    let mut answers = create_answers(400, 0..SUBJECTS, 1);
    let save = |answers: &[Answer], thread_count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        pool.install(|| model_file::save(&train_answers(answers).model).unwrap())
    };
    let expected = save(&answers, 1);
    answers.reverse();
    assert!(save(&answers, 3) == expected);
}

#[test]
fn a_loaded_analysis_merges_refits_and_gains_a_topic_for_a_new_subject() {
    let mut answers = create_answers(400, 0..SUBJECTS, 1);
    let bytes = model_file::save_analysis(&train_answers(&answers)).unwrap();
    let analysis = model_file::load_analysis(&bytes).unwrap();
    let old_topics = list_top_topics(&analysis);

    let merged =
        refine(&analysis, json!({ "merge": [[0, 1]], "refit": true }), analysis.corpus.clone());
    let follows_merge = |(old, new): &(&i32, i32)| *new == if **old == 1 { 0 } else { **old };
    assert!(old_topics.iter().zip(list_top_topics(&merged)).filter(follows_merge).count() >= 390);

    let added = create_answers(80, SUBJECTS..SUBJECTS + 1, 2);
    let corpus = analysis.corpus.with_documents(tokenize(&analysis.model, &added)).unwrap();
    let top_topics = list_top_topics(&refine(&analysis, json!({}), Arc::new(corpus)));
    assert_eq!(top_topics[..old_topics.len()], old_topics);
    answers.extend(added);
    assert_subjects_have_topics(&top_topics, &answers);

    let mut without_embeddings = analysis.model.vocabulary.create_tokenized_corpus();
    without_embeddings.push_texts(&["text"]).unwrap();
    let result = analysis.corpus.with_documents(without_embeddings);
    assert!(matches!(result, Err(CorpusError::InvalidEmbeddings { .. })));
}

#[test]
fn search_finds_a_subject_in_both_languages_without_a_known_word() {
    let answers = create_answers(400, 0..SUBJECTS, 1);
    let analysis = train_answers(&answers);
    let mut embedding = vec![0.0; COLUMNS];
    embedding[3] = 1.0;
    let query = Answer { tokens: vec!["unseen".into()], embedding, ..answers[0].clone() };
    let query = SearchQuery::new(&analysis.model, tokenize(&analysis.model, &[query])).unwrap();
    let ranker = DocumentRanker::new(&analysis, &FindOptions::default(), None).unwrap();
    let hits = ranker.rank_by_query(&query).unwrap().0.hits;
    let found: Vec<_> = hits.iter().map(|hit| &answers[hit.document as usize]).collect();
    assert!(found.len() == 10 && found.iter().all(|answer| answer.subject == 3));
    assert!(
        LANGUAGES.iter().all(|language| found.iter().any(|answer| answer.language == *language))
    );
}

#[test]
fn a_topic_of_synonyms_is_not_flagged_as_junk() {
    let mut answers = create_answers(400, 0..SUBJECTS, 1);
    answers
        .iter_mut()
        .filter(|answer| answer.subject == 0)
        .for_each(|answer| answer.tokens.truncate(1));
    let analysis = train_answers(&answers);
    let topic = assert_subjects_have_topics(&list_top_topics(&analysis), &answers)[0];
    let diagnostics = diagnose(&analysis, &DiagnosticOptions::default()).unwrap();
    let own = &diagnostics[topic as usize];
    assert!(
        diagnostics.iter().all(|other| other.id == own.id || own.npmi < other.npmi - 0.08),
        "{diagnostics:?}"
    );
    assert!(!own.junk, "{own:?}");
}

#[test]
fn a_rare_language_shares_the_main_vocabulary() {
    let mut answers = create_answers(400, 0..SUBJECTS, 1);
    answers[0].language = "fr";
    let corpus = build_corpus(&answers);
    assert_eq!(corpus.summary().languages, ["de", "en"]);
    assert_eq!(
        corpus.document_terms().embeddings().unwrap().rows()[0].language.as_deref(),
        Some("fr")
    );
    answers.iter_mut().skip(1).for_each(|answer| answer.language = "en");
    assert!(!build_corpus(&answers).vocabulary().has_language_vocabularies());
}

#[test]
fn degenerate_embeddings_still_give_a_valid_model() {
    let answers = create_answers(24, 0..SUBJECTS, 1);
    let replace = |create: &dyn Fn(&Answer) -> Vec<f32>| -> Vec<Answer> {
        answers
            .iter()
            .map(|answer| Answer { embedding: create(answer), ..answer.clone() })
            .collect()
    };
    let inputs = [
        answers[..1].to_vec(),
        answers[..3].to_vec(),
        replace(&|_| vec![0.5; 4]),
        replace(&|_| vec![0.0; 4]),
        replace(&|answer| vec![answer.embedding[0]]),
        replace(&|answer| answer.embedding.iter().map(|value| value * 1e30).collect()),
    ];
    for input in inputs {
        let analysis = train(build_corpus(&input), &TrainOptions::topics(6)).unwrap();
        assert_valid(&analysis);
        model_file::load_analysis(&model_file::save_analysis(&analysis).unwrap()).unwrap();
    }
    let error = Embeddings::new(&[0.0, 1.0, f32::NAN, 1.0], 2, &[false; 2], None).unwrap_err();
    assert_eq!(error.to_string(), "expected finite numbers, but got NaN in document 2");
}

#[test]
fn folding_a_long_embedding_keeps_its_cosines() {
    let random = &mut SmallRng::seed_from_u64(1);
    let shared: Vec<f32> = (0..3072).map(|_| random.random()).collect();
    let noisy =
        shared.iter().map(|value| value + random.sample::<f32, _>(StandardNormal) / 3_f32.sqrt());
    let answer = &create_answers(1, 0..1, 1)[0];
    let answers = [noisy.collect(), shared].map(|embedding| Answer { embedding, ..answer.clone() });
    let corpus = build_corpus(&answers);
    let [first, second] =
        [0, 1].map(|index| corpus.document_terms().embeddings().unwrap().get(index).unwrap());
    assert_eq!(first.values.len(), 1024);
    assert!((first.compute_cosine(&second) - 0.5_f32.sqrt()).abs() < 0.05);
}
