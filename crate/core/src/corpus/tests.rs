use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::runtime::ErrorCode;
use crate::text::{Language, get_stop_words};

fn create_options(change: impl FnOnce(&mut CorpusOptions)) -> CorpusOptions {
    let mut options = CorpusOptions::default();
    change(&mut options);
    options
}

fn build_corpus(texts: &[&str]) -> Corpus {
    Corpus::from_texts(texts, CorpusOptions::default()).unwrap()
}

fn get_kept_words(text: &str, options: &CorpusOptions) -> Vec<String> {
    tokenize(text, options)
        .unwrap()
        .into_iter()
        .filter(|token| token.kept)
        .map(|token| token.word)
        .collect()
}

fn get_sorted_words(vocabulary: &Vocabulary, ids: Vec<WordId>) -> Vec<&str> {
    let mut words: Vec<_> = ids.iter().map(|id| vocabulary.words()[id.index()].as_str()).collect();
    words.sort_unstable();
    words
}

fn build_aligned_corpus(texts: &[(usize, &str, &str)]) -> Result<Corpus, CorpusError> {
    let mut builder = CorpusBuilder::new(create_options(|options| options.aligned = Some(true)))?;
    for &(document, language, text) in texts {
        builder.documents_mut().push(&[DocumentText {
            document_index: document,
            language: Some(language),
            content: Content::Text(text),
        }])?;
    }
    builder.finish()
}

/// 400 documents of made-up words, each with a letterhead. Every tenth names New York.
fn generate_memos() -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut word = || {
        format!(
            "z{}",
            String::from_iter([
                random.char('a'..='l'),
                random.char('a'..='l'),
                random.char('a'..='l')
            ])
        )
    };
    (0..400)
        .map(|row| {
            let body: Vec<String> = (0..40).map(|_| word()).collect();
            let index = if row % 10 == 0 { "New York" } else { "" };
            format!("Memorandum. {} {index} {}.", body[..20].join(" "), body[20..].join(" "))
        })
        .collect()
}

#[test]
fn tokenizer_skips_links_markup_and_long_numbers() {
    let text = "UK ER \x1b[1;32mpeople\x1b[0m &amp; world <br />http://t.co/a_(b)c www.a.de me@mail.org cs.cmu.edu \
                @someone &amp;quot; 5551234567 3.14 12 <a href=\"x y\">1914</a>";
    assert_eq!(
        get_kept_words(text, &CorpusOptions::default()),
        ["uk", "er", "people", "world", "1914"]
    );
    let links = create_options(|options| options.links = true);
    assert_eq!(
        get_kept_words("(http://t.co/a1), me@mail.org.", &links),
        ["http://t.co/a1", "me@mail.org"]
    );
}

#[test]
fn tokenizer_segments_and_normalizes_each_script() {
    for (language, text, words) in [
        ("hi", "किसान खेत में धान उगाते हैं", "किसान खेत धान उगाते"),
        ("ja", "農家は田んぼで米を育てる", "農家 田んぼ 米 育てる"),
        ("zh", "农民在种植水稻。见http://a.cn/x然后收获", "农民 种植 水稻 见 收获"),
        ("th", "แมวและสุนัข", "แมว สุนัข"),
        ("tr", "IŞIK ve İzmir", "ışık izmir"),
        ("fr", "L’homme et l'École:café cafe\u{301} caf&eacute;", "homme école café café café"),
        (
            "en",
            "ﬁnal soft\u{ad}ware ＷＩＤＥ _italic_ stop.Start U.S. it's",
            "final software wide italic stop start u.s",
        ),
        ("ru", "Москва\u{301} и СТОЛИЦА", "москва столица"),
        ("ar", "الكِتَاب في البيت", "الكتاب البيت"),
    ] {
        let given = create_options(|options| options.language = Some(language.into()));
        assert_eq!(get_kept_words(text, &given).join(" "), words);
        assert_eq!(
            get_kept_words(text, &CorpusOptions::default()).join(" "),
            words,
            "detecting {language}"
        );
    }
}

#[test]
fn each_language_is_detected_from_its_stop_words() {
    assert!(Language::all().count() > 30);
    for language in Language::all() {
        let text = get_stop_words(language).collect::<Vec<_>>().join(", ");
        let settings = Corpus::from_texts(&[format!("{text} zebra")], CorpusOptions::default())
            .unwrap()
            .settings();
        assert_eq!(settings.language.as_deref(), Some(language.code()));
    }
}

#[test]
fn stop_list_follows_document_language() {
    let mixed = build_corpus(&[
        "the soldiers die in the war and they are mourned",
        "the man is here",
        "die Katze ist nicht in dem Haus",
    ]);
    assert_eq!(mixed.summary().languages, ["en", "de"]);
    assert_eq!(
        mixed.vocabulary().counts()[mixed.vocabulary().find_word_id(0, "die").unwrap().index()],
        1
    );
}

#[test]
fn english_homographs_do_not_trigger_detection() {
    assert_eq!(build_corpus(&["war man die", "ER visit ER", "la la land"]).summary().tokens, 9.0);
}

#[test]
fn word_lists_ignore_byte_order_mark() {
    let list = create_options(|options| {
        options.stop_words = Some(StopWords::List(vec!["\u{feff}Cat".into()]))
    });
    assert_eq!(get_kept_words("the cat", &list), ["the"]);
    let extra = create_options(|options| options.extra_stop_words = vec!["\u{feff}Cat".into()]);
    assert_eq!(get_kept_words("the cat sat", &extra), ["sat"]);
    assert_eq!(build_corpus(&["cat"]).vocabulary().find_matches("\u{feff}cat", None).len(), 1);
}

#[test]
fn stem_display_form_is_most_frequent_form() {
    let texts = ["Studies studies study", "the nation's nations nation"];
    let stemmed =
        Corpus::from_texts(&texts, create_options(|options| options.stem = true)).unwrap();
    assert_eq!(stemmed.vocabulary().words(), ["nation", "studies"]);
    assert_eq!(stemmed.vocabulary().counts(), [3, 3]);
    assert_eq!(
        get_sorted_words(stemmed.vocabulary(), stemmed.vocabulary().find_matches("Studying", None)),
        ["studies"]
    );
}

#[test]
fn phrase_and_boilerplate_detection_require_large_corpus() {
    let texts = generate_memos();
    let large = Corpus::from_texts(&texts, CorpusOptions::default()).unwrap();
    let vocabulary = large.vocabulary();
    assert_eq!(large.settings().common_words, ["memorandum"]);
    assert_eq!(large.settings().found_phrases, 1);
    for pattern in ["New York", "new y*", "york"] {
        assert_eq!(
            get_sorted_words(vocabulary, vocabulary.find_matches(pattern, None)),
            ["new york"]
        );
    }
    let tokens = vocabulary.tokenize("😀 New York. New, York", None).unwrap();
    let found: Vec<_> = tokens
        .iter()
        .map(|token| (token.word.as_str(), token.start, token.end, token.kept))
        .collect();
    assert_eq!(found, [("new york", 3, 11, true), ("new", 13, 16, false), ("york", 18, 22, false)]);
    assert_eq!(
        build_corpus(&["New York memorandum"; 300]).vocabulary().words(),
        ["memorandum", "new", "york"]
    );
}

#[test]
fn keep_phrases_accept_stop_words_and_wildcards() {
    let phrases = create_options(|options| {
        options.keep_phrases = vec!["Bill of Rights".into(), "civil war*".into()]
    });
    let corpus =
        Corpus::from_texts(&["the bill of rights, civil wars, a civil bill"], phrases).unwrap();
    assert_eq!(corpus.vocabulary().words(), ["bill", "bill of rights", "civil", "civil wars"]);
}

#[test]
fn wildcard_matches_every_expansion() {
    let corpus = build_corpus(&["harm harmony harmed charm unharmed"]);
    let matches = |pattern| {
        get_sorted_words(corpus.vocabulary(), corpus.vocabulary().find_matches(pattern, None))
    };
    assert_eq!(matches("HARM*"), ["harm", "harmed", "harmony"]);
    assert_eq!(matches("*har*ed"), ["harmed", "unharmed"]);
    assert_eq!(matches("harm"), ["harm"]);
    assert!(matches("absent").is_empty());
}

#[test]
fn passages_start_at_sentences_and_cover_document() {
    let text = "Ships 😀 sail over seven stormy seas today. ".repeat(300);
    let corpus = build_corpus(&["short text", &text]);
    assert_eq!((corpus.document_terms().passages_of(1), corpus.passage_span(0)), (1..8, None));
    let units: Vec<u16> = text.encode_utf16().collect();
    let spans = (1..8).map(|passage| corpus.passage_span(passage).unwrap());
    let passages: Vec<_> = spans
        .map(|span| String::from_utf16(&units[span.start as usize..span.end as usize]).unwrap())
        .collect();
    assert!(passages.iter().all(|passage| passage.starts_with("Ships")));
    assert_eq!(passages.concat(), text);
    assert_eq!(
        build_aligned_corpus(&[(0, "en", &text)]).unwrap().document_terms().passage_count(),
        1
    );
}

#[test]
fn aligned_texts_join_in_any_order() {
    let corpus = build_aligned_corpus(&[
        (1, "en", "dog"),
        (0, "en", "cat"),
        (2, "de", ""),
        (1, "de", "Hund Hund"),
    ])
    .unwrap();
    assert_eq!(corpus.vocabulary().words(), ["cat", "dog", "hund"]);
    let counts = |row| {
        corpus
            .document_terms()
            .document(row)
            .iter()
            .map(|pair| (pair.word.0, pair.count))
            .collect::<Vec<_>>()
    };
    assert_eq!([counts(0), counts(1), counts(2)], [vec![(0, 1)], vec![(1, 1), (2, 2)], vec![]]);
    let twice = build_aligned_corpus(&[(0, "en", "cat"), (0, "EN", "dog")]).unwrap_err();
    assert!(matches!(twice, CorpusError::DuplicateLanguage { document: 0, .. }));
}

#[test]
fn encode_reproduces_training_rows() {
    let texts = generate_memos();
    let corpus = Corpus::from_texts(&texts, create_options(|options| options.stem = true)).unwrap();
    let saved: Vocabulary =
        postcard::from_bytes(&postcard::to_allocvec(corpus.vocabulary()).unwrap()).unwrap();
    assert_eq!(&saved.encode_texts(&texts).unwrap().document_terms, corpus.document_terms());
    assert_eq!(
        saved.encode_texts(&texts[10..11]).unwrap().document_terms.passage(0),
        corpus.document_terms().passage(10)
    );
    assert_eq!(saved.encode_texts(&["the unseen words in New York"]).unwrap().unknown_words, [2]);
}

#[test]
fn removed_words_are_not_stored_or_restored() {
    let keep = create_options(|options| options.keep_words = vec!["Koresh".into()]);
    let old = Corpus::from_texts(&["oar sail koresh", "sail keel"], keep).unwrap();
    let fewer = old.without_words(&old.vocabulary().find_matches("koresh", None)).unwrap();
    let saved = postcard::to_allocvec(fewer.vocabulary()).unwrap();
    assert!(!String::from_utf8_lossy(&saved).to_lowercase().contains("koresh"));

    let mut tokenized = fewer.vocabulary().create_tokenized_corpus();
    tokenized.push_texts(&["koresh mast oar"]).unwrap();
    let more = fewer.with_documents(tokenized).unwrap();
    assert_eq!(more.vocabulary().words(), ["sail", "keel", "oar", "mast"]);
    assert_eq!(more.vocabulary().document_frequencies(), [2, 1, 2, 1]);
    assert_eq!(
        old.vocabulary().map_ids_to(more.vocabulary()),
        [Some(WordId(0)), Some(WordId(1)), None, Some(WordId(2))]
    );
    assert!(more.is_consistent());
}

#[test]
fn corpus_is_independent_of_thread_count_and_batch_size() {
    let texts = [generate_memos(), generate_memos(), generate_memos()].concat();
    let build = |threads, batch| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut builder = CorpusBuilder::new(CorpusOptions::default()).unwrap();
        pool.install(|| {
            texts.chunks(batch).for_each(|texts| builder.documents_mut().push_texts(texts).unwrap())
        });
        postcard::to_allocvec(&builder.finish().unwrap()).unwrap()
    };
    assert_eq!(build(1, 7), build(7, 10_000));
}

/// Fragments that the tokenizer treats specially, and any other characters.
fn generate_irregular_text() -> impl Strategy<Value = String> {
    let special = "&amp; &#x1F600; &#233; &eacute; &rsquo; &other; & ; <br> < > :// www. .com @ . ' ’ l _ - * the cat İ 田 で ก 😀 \u{301} \u{ad} 1 \n";
    let passages = prop::sample::select(
        special.split(' ').chain([" ", " "]).map(String::from).collect::<Vec<_>>(),
    );
    prop::collection::vec(
        prop_oneof![5 => passages, 1 => any::<char>().prop_map(String::from)],
        0..40,
    )
    .prop_map(|passages| passages.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn token_offsets_are_ordered_and_match_word_counts(text in generate_irregular_text(), pattern in generate_irregular_text(), stem: bool, links: bool) {
        let options = CorpusOptions { stem, links, passage_words: Some(2), keep_phrases: vec!["the c*".into(), pattern.clone()], ..CorpusOptions::default() };
        let tokens = tokenize(&text, &options).unwrap();
        prop_assert!(tokens.is_sorted_by(|a, b| a.end <= b.start));
        prop_assert!(tokens.iter().all(|token| token.start <= token.end && token.end as usize <= text.encode_utf16().count()));
        match Corpus::from_texts(&[&text], options) {
            Ok(corpus) => {
                prop_assert!(corpus.is_consistent());
                let located = corpus.vocabulary().tokenize(&text, None).unwrap();
                prop_assert_eq!(located.iter().filter(|token| token.kept).count() as f64, corpus.summary().tokens);
                prop_assert!(corpus.vocabulary().find_matches(&pattern, None).is_sorted());
            }
            Err(error) => prop_assert_eq!(error.code(), "empty-corpus"),
        }
    }
}

#[test]
fn word_matches_its_uses_inside_phrases_but_is_removed_alone() {
    let mut texts = generate_memos();
    texts.extend(["York minster".to_owned(), "York yorkers".to_owned()]);
    for stem in [false, true] {
        let corpus =
            Corpus::from_texts(&texts, create_options(|options| options.stem = stem)).unwrap();
        let vocabulary = corpus.vocabulary();
        for pattern in ["York", "yor*", "*ork"] {
            let matches = vocabulary.find_matches(pattern, None);
            assert_eq!(matches.iter().map(|id| vocabulary.counts()[id.index()]).sum::<u64>(), 42);
            assert_eq!(get_sorted_words(vocabulary, matches), ["new york", "york"]);
            assert_eq!(
                get_sorted_words(vocabulary, vocabulary.find_exact_matches(pattern, None)),
                ["york"]
            );
        }
        assert!(vocabulary.find_matches("ork", None).is_empty());
    }
}

#[test]
fn word_matches_inside_long_and_unspaced_phrases() {
    let keep_phrases = vec!["bill of rights act".into(), "种植水稻".into()];
    let options = CorpusOptions { keep_phrases, ..CorpusOptions::default() };
    let corpus =
        Corpus::from_texts(&["the bill of rights act", "农民在种植水稻"], options).unwrap();
    let vocabulary = corpus.vocabulary();
    for (pattern, expected) in
        [("Rights Act", "bill of rights act"), ("水稻", "种植水稻"), ("水*", "种植水稻")]
    {
        assert_eq!(
            get_sorted_words(vocabulary, vocabulary.find_matches(pattern, None)),
            [expected]
        );
    }
}
