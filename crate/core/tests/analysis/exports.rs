use std::io;

use polytopic_core::export::document_results::DocumentResults;
use polytopic_core::export::{csv as tables, ldac, ldavis, mallet};
use polytopic_core::model::Analysis;
use polytopic_core::query::{TopicOptions, describe_topics};
use serde_json::{Value, json};

use crate::models::{analysis, assert_near, boats_and_grain, two_languages};

fn write_to_string(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn parse_cells(text: &str, delimiter: u8) -> Vec<Vec<String>> {
    let mut format = csv::ReaderBuilder::new();
    let table =
        format.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    table.into_deserialize().map(Result::unwrap).collect()
}

fn to_strings(list: &[&str]) -> Vec<String> {
    list.iter().map(|&item| item.to_owned()).collect()
}

#[test]
fn users_rows_come_first_with_dense_shares_that_sum_to_one() {
    let mut analysis = boats_and_grain();
    analysis.model.set_label(1, "grain").unwrap();
    let own = [tables::Column { name: "status", values: &to_strings(&["a,\"b\"\n", "", "-5"]) }];
    let rows = parse_cells(
        &write_to_string(|out| {
            tables::write_documents(out, &DocumentResults::new(&analysis, false), 0..3, &own, true)
        }),
        b',',
    );
    assert_eq!(rows[0][..4], ["status", "model_status", "tokens", "top_topic"]);
    assert_eq!(rows[0][9..], ["Topic 1", "Topic 2: grain"]);
    assert_eq!(rows[1][..5], ["a,\"b\"\n", "modelled", "4", "1", "Topic 1"]);
    assert_eq!(rows[2][..5], ["", "empty", "0", "", ""]);
    assert_eq!(rows[3][..5], ["-5", "modelled", "4", "2", "grain"]);
    for row in &rows[1..] {
        assert_near(
            row[9..].iter().map(|share| share.parse::<f64>().unwrap()).sum::<f64>(),
            1.0,
            1e-6,
        );
    }
}

#[test]
fn no_cell_becomes_a_formula_with_any_list_separator() {
    let topics = [vec![2.0, 1.0, 1.0], vec![1.0, 2.0, 1.0]];
    let mut analysis = analysis(&[(None, "=cmd()|\"=1\"|a;=2")], &topics, &[vec![vec![0]]]);
    analysis.model.set_label(0, "@SUM(A1);=1+1\n=2").unwrap();
    let (model, values) = (&analysis.model, to_strings(&["+A1\t=3\r\n=4;\"=5\""]));
    let topics = describe_topics(model, &TopicOptions::default()).unwrap();
    let own = ["=A2", "b;=A2"].map(|name| tables::Column { name, values: &values });
    let rows = analysis.topic_proportions(false);
    let files = [
        write_to_string(|out| {
            tables::write_documents(out, &DocumentResults::new(&analysis, false), 0..1, &own, true)
        }),
        write_to_string(|out| tables::write_topics(out, &topics, 1.0, None)),
        write_to_string(|out| tables::write_words(out, &topics, 1.0)),
        write_to_string(|out| mallet::write_doc_topics(out, &rows, 0..1, &values)),
        write_to_string(|out| mallet::write_topic_keys(out, model, 0)),
    ];
    for file in files {
        assert!(file.contains(";'"), "{file}");
        for delimiter in *b",;\t" {
            let cells = parse_cells(&file, delimiter).concat();
            assert!(!cells.iter().any(|cell| cell.starts_with(['=', '+', '-', '@'])), "{file}");
        }
    }
}

#[test]
fn topic_tables_state_their_word_ranking() {
    let topics = describe_topics(&boats_and_grain().model, &TopicOptions::default()).unwrap();
    for (relevance, expected) in [(1.0, "probability"), (0.6, "relevance, lambda = 0.6")] {
        for file in [
            write_to_string(|out| tables::write_topics(out, &topics, relevance, None)),
            write_to_string(|out| tables::write_words(out, &topics, relevance)),
        ] {
            let rows = parse_cells(&file, b',');
            assert_eq!([0, 1].map(|row| rows[row].last().unwrap()), ["word_ranking", expected]);
        }
    }
}

#[test]
fn a_topic_keeps_its_number_whatever_its_size_and_after_a_merge() {
    let mut analysis = boats_and_grain();
    analysis.model.topics[1].id = 2;
    analysis.model.topics[1].tokens = vec![30.0];
    let model = &analysis.model;

    let file: Value =
        serde_json::from_str(&write_to_string(|out| ldavis::write(out, model, 0))).unwrap();
    assert_eq!(file["mdsDat"]["topics"], json!([1, "", 3]));
    assert_eq!(file["mdsDat"]["Freq"], json!([25.0, 0, 75.0]));
    let first_of_third =
        file["tinfo"]["Category"].as_array().unwrap().iter().position(|it| it == "Topic3");
    assert_eq!(file["tinfo"]["Term"][first_of_third.unwrap()], "rye");

    let keys = write_to_string(|out| mallet::write_topic_keys(out, model, 0));
    assert_eq!(
        keys,
        "0\t0.1\toar sail keel rye oat barley\n1\t0\t\n2\t0.1\trye oat barley oar sail keel\n"
    );
    let shares = write_to_string(|out| {
        mallet::write_doc_topics(
            out,
            &analysis.topic_proportions(false),
            1..3,
            &to_strings(&["a b", "c"]),
        )
    });
    let [empty, modelled] = &parse_cells(&shares, b'\t')[..] else { panic!("{shares}") };
    assert_eq!(empty, &["1", "a_b", "0.0", "0.0", "0.0"]);
    assert_eq!(modelled[3], "0.0");
    assert_near(modelled[4].parse::<f64>().unwrap(), 4.1 / 4.2, 1e-6);
    let topics = describe_topics(model, &TopicOptions::default()).unwrap();
    assert_eq!(
        parse_cells(&write_to_string(|out| tables::write_topics(out, &topics, 1.0, None)), b',')[2]
            [..3],
        ["3", "Topic 3", "0.75"]
    );
}

#[test]
fn a_word_can_not_close_the_script_that_pyldavis_puts_it_in() {
    let model = analysis(&[(None, "</script>")], &[vec![1.0]], &[vec![vec![0]]]).model;
    let file = write_to_string(|out| ldavis::write(out, &model, 0));
    assert!(!file.contains('<'));
    assert_eq!(serde_json::from_str::<Value>(&file).unwrap()["tinfo"]["Term"][0], "</script>");
}

#[test]
fn ldac_has_a_line_for_each_document_with_one_languages_ids() {
    let write = |analysis: Analysis, language, documents: std::ops::Range<usize>| {
        let vocabulary = &analysis.model.vocabulary;
        let mut writer = ldac::DocumentWriter::new(vocabulary, vocabulary, language).unwrap();
        let rows = documents.map(|document| analysis.corpus.document_terms().document(document));
        write_to_string(|out| writer.write(out, rows))
    };
    assert_eq!(write(boats_and_grain(), 0, 1..4), "0\n3 3:2 4:1 5:1\n4 0:1 1:2 3:1 4:1\n");
    assert_eq!(write(two_languages(), 1, 0..3), "2 0:1 1:1\n0\n2 0:2 1:1\n");
}
