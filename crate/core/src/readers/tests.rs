use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::format_detection::SAMPLE_BYTES;
use super::options::{Format, ReadOptions};
use super::reader::Reader;
use super::seed_dictionary::{SeedFormat, read_seeds};
use crate::table::{Cell, ColumnRoles, ColumnSample, Row, guess_roles};

const FORMATS: [Format; 10] = [
    Format::Text,
    Format::Markdown,
    Format::Csv,
    Format::Tsv,
    Format::Json,
    Format::Jsonl,
    Format::MrLda,
    Format::Mallet,
    Format::LdaC,
    Format::Uci,
];

/// The columns, then each row, with `|` between cells.
fn read_chunks(file: &str, chunks: &[&str], format: Option<Format>) -> Result<Vec<String>, String> {
    let mut reader = Reader::new(file, ReadOptions { format, ..ReadOptions::default() }, 1);
    reader.set_vocabulary("oar\r\nsail\r\nkeel\r\n");
    let mut rows = Vec::new();
    for chunk in chunks {
        rows.extend(reader.push(chunk).map_err(|error| error.to_string())?);
    }
    rows.extend(reader.finish().map_err(|error| error.to_string())?);
    assert!(rows.iter().all(|row| row.cells.len() <= reader.columns().len()));
    let format_row =
        |row: &Row| row.cells.iter().map(Cell::to_string).collect::<Vec<_>>().join("|");
    Ok([reader.columns().join("|")].into_iter().chain(rows.iter().map(format_row)).collect())
}

fn read_rows(file: &str, text: &str) -> Vec<String> {
    read_chunks(file, &[text], None).unwrap()
}

fn get_error_message(file: &str, text: &str, format: Option<Format>) -> String {
    read_chunks(file, &[text], format).unwrap_err()
}

fn guess_table_roles(table: &str) -> ColumnRoles {
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split('|').collect()).collect();
    let sample = |column: usize| ColumnSample {
        name: rows[0][column].into(),
        values: rows[1..].iter().map(|row| row[column].into()).collect(),
        blank_fraction: rows.iter().filter(|row| row[column].is_empty()).count() as f64
            / (rows.len() - 1) as f64,
    };
    guess_roles(&(0..rows[0].len()).map(sample).collect::<Vec<_>>(), None)
}

#[test]
fn csv_dialects_parse_to_equal_rows() {
    let expected = ["id|text", "1|Oars, and \"sails\"", "2|Rye; oats"];
    for text in [
        "id,text\n1,\"Oars, and \"\"sails\"\"\"\n2,Rye; oats\n",
        "\u{feff}id,text\r\n1,\"Oars, and \"\"sails\"\"\"\r\n2,Rye; oats\u{1a}",
        "id,text\r1, \"Oars, and \"\"sails\"\"\" \r\r2,Rye; oats\r",
        "id,text,,\r\r\n1,\"Oars, and \"\"sails\"\"\",,\r\r\n,,,\r\r\nid,text,,\n2,Rye; oats,,",
        "```csv\nid,text\n1,\"Oars, and \"\"sails\"\"\"\n2,Rye; oats\n```",
        "sep=;\nid;text\n1;Oars, and \"sails\"\n2;\"Rye; oats\"",
        "Survey, spring 2024\n\nid\ttext\n1\tOars, and \"sails\"\n2\tRye; oats\n\n\n",
        "Survey;\nMade by us;\n;\nid;text\n1;Oars, and \"sails\"\n2;\"Rye; oats\"",
    ] {
        assert_eq!(read_rows("a.csv", text), expected, "{text:?}");
    }
}

#[test]
fn unbalanced_quote_does_not_consume_later_rows() {
    let rows = read_rows(
        "a.tsv",
        "id\ttext\n1\t\"Ahoy, she said\n2\tplain\n3\t\"Yes\" he said\n4\t\"open",
    );
    assert_eq!(rows[1..], ["1|\"Ahoy, she said", "2|plain", "3|\"Yes\" he said", "4|\"open"]);
}

#[test]
fn single_column_preserves_commas_and_blank_rows() {
    assert_eq!(
        read_rows("a.csv", "answer\nslow, but kind\n\ncheap, good\n\n"),
        ["answer", "slow, but kind", "", "cheap, good"]
    );
}

#[test]
fn header_is_detected_only_if_it_differs_from_data_rows() {
    let rows = read_rows("a.txt", "doc1\tships sail the sea\ndoc2\tfarmers grow the rye\n");
    assert_eq!(rows, ["column 1|column 2", "doc1|ships sail the sea", "doc2|farmers grow the rye"]);
    assert_eq!(
        read_rows("a.csv", "Pnr,Why did you leave?\n7,too far\n8,low pay")[0],
        "Pnr|Why did you leave?"
    );
    assert_eq!(read_rows("a.csv", ",text,text\n0,a,b")[0], "column 1|text|text (3)");
}

#[test]
fn single_text_file_splits_by_detected_unit() {
    assert_eq!(
        read_rows("a.txt", "Yes, we sail\nNo, we row\nWell, we swim\n"),
        ["text", "Yes, we sail", "No, we row", "Well, we swim"]
    );
    assert_eq!(read_rows("a.txt", "The govern-\nment met\nin May").len(), 1 + 1);
    let line = "word ".repeat(14);
    assert_eq!(
        read_rows("a.txt", &format!("{line}\n{line}\n{line}\nend\n\n").repeat(3)).len(),
        1 + 3
    );
    assert_eq!(
        read_rows("a.md", "---\ntitle: x\n---\n# Boats\n\nSee [oars](img/a.png)."),
        ["text", "# Boats", "See [oars]."]
    );
}

#[test]
fn json_layouts_parse_to_equal_rows() {
    for text in [
        "{\"n\":1,\"text\":\"oar\"}\n\n{\"Text\":\"rye\",\"n\":2}",
        r#"[{"n":1,"text":"oar"},{"n":2,"text":"rye"}]"#,
        r#"{"total":2,"page":{"items":[{"n":1,"text":"oar"},{"n":2,"text":"rye"}]}}"#,
        "```json\n[{\"n\":1,\"text\":\"oar\"},{\"n\":2,\"text\":\"rye\"}]\n```",
        r#"{"n":[1,2],"text":["oar","rye"]}"#,
        r#"{"n":{"0":1,"1":2},"text":{"0":"oar","1":"rye"}}"#,
        r#"{"columns":["n","text"],"index":[0,1],"data":[[1,"oar"],[2,"rye"]]}"#,
    ] {
        assert_eq!(read_rows("a.json", text), ["n|text", "1|oar", "2|rye"], "{text}");
    }
    assert_eq!(read_rows("a.json", r#"[["oar","sail"],["rye"]]"#), ["tokens", "oar\tsail", "rye"]);
    let from_python =
        "// by Python\n[{\"n\":NaN,\"text\":\"NaN é\"},{\"n\":-Infinity,\"text\":\"\\\"\"}]";
    assert_eq!(read_rows("a.json", from_python), ["n|text", "|NaN é", "|\""]);
    let nested = read_rows(
        "a.jsonl",
        r#"{"id":577117109701967872,"text":{"en":"cat"},"tokens":["a b","c"]}"#,
    );
    assert_eq!(nested, ["id|text.en|tokens", "577117109701967872|cat|a b\tc"]);
}

#[test]
fn parses_mr_lda_mallet_ldac_and_uci() {
    let as_format = |text, format| read_chunks("a", &[text], Some(format)).unwrap();
    assert_eq!(
        as_format("t1\tcat\tnull\nt2\tdog\tHund", Format::MrLda),
        ["title|language 1|language 2", "t1|cat|", "t2|dog|Hund"]
    );
    assert_eq!(
        as_format("d1  sea\toar  sail\nd2 farm", Format::Mallet),
        ["name|label|text", "d1|sea|oar  sail", "d2|farm|"]
    );
    let documents = ["tokens", "oar\toar\tkeel", "", "sail", ""];
    assert_eq!(read_rows("a.dat", "2 0:2 2:1\n0\n1 1:1\n0\n"), documents);
    assert_eq!(read_rows("docword.a.txt", "4\n3\n3\n1 1 2\n1 3 1\n3 2 1\n"), documents);
}

#[test]
fn parse_error_names_file_line_and_cause() {
    for (file, text, format, start) in [
        (
            "a.csv",
            &format!("id,text\n1,\"two\nlines\"\n{}", "2,one,two\n3,x\n".repeat(20))[..],
            None,
            "a.csv, line 28: the row has 3 cells",
        ),
        ("a.csv", "id,text\n1,x\n2,\"cut off", None, "a.csv, line 3: a quote opens"),
        (
            "a.jsonl",
            "{\"a\":1}\n{\"a\":\"cut\n{\"a\":2}",
            None,
            "a.jsonl, line 2: this is not valid JSON",
        ),
        (
            "a.json",
            "[{\"a\":1},",
            None,
            "a.json, line 2: this is not valid JSON (the array never ends",
        ),
        ("a.json", &"[".repeat(100_000), None, "a.json, line 1: the nesting of its JSON is past"),
        ("a.txt", "i\0d\0", None, "a.txt: this is not plain text"),
        ("a.dat", "1 0:1\n1 3:1", None, "a.dat, line 2: there is no word 3"),
        ("a.dat", "2 0:1", None, "a.dat, line 1: expected 2 distinct words"),
        ("a.dat", "1 0:99999999999", None, "a.dat, line 1: the text that these counts"),
        ("a", "2\n3\n2\n1 1 1\n", None, "a, line 5: expected 2 entries"),
        ("a", "t1\ta\tb\nt2\ta", Some(Format::MrLda), "a, line 2: expected 2 texts"),
    ] {
        let message = get_error_message(file, text, format);
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn guess_roles_separates_text_from_metadata() {
    let guess = guess_table_roles(
        "ResponseId|when|Team|Q7\nR_a b|2024-01-02|north|the pay is far too low\nR_c d|2024-02-03|north|fine\nR_e f|2024-02-04|south|too many late shifts\nR_g h|2024-02-05|south|",
    );
    let name = |name: &str| Some(name.to_owned());
    assert_eq!(
        guess,
        ColumnRoles {
            text: vec!["Q7".into()],
            id: name("ResponseId"),
            date: name("when"),
            group: name("Team"),
            ..ColumnRoles::default()
        }
    );
}

#[test]
fn text_columns_are_selected_or_reported_as_unused() {
    let titled = guess_table_roles(
        "title|body\nSea trip|the oars and sails of the boat\nFarm life|rye and barley grow on the farm",
    );
    assert_eq!((titled.text, titled.unused), (vec!["body".to_owned()], vec!["title".to_owned()]));
    assert_eq!(
        guess_table_roles(&format!("q1|q2{}", "\nthe pay is low|the staff are kind".repeat(9)))
            .text,
        ["q1", "q2"]
    );
}

#[test]
fn translation_columns_are_detected_by_name_only() {
    let rows = "\n1|the cat sits on the mat|die Katze sitzt auf der Matte\n2|a dog barks at night|ein Hund bellt in der Nacht";
    assert_eq!(guess_table_roles(&format!("id|first|second{rows}")).text, ["first", "second"]);
    let expected =
        [("en".to_owned(), "text_EN".to_owned()), ("de".to_owned(), "Text German".to_owned())];
    assert_eq!(guess_table_roles(&format!("id|text_EN|Text German{rows}")).translations, expected);
}

fn parse_seeds(text: &str) -> Result<Vec<String>, String> {
    let categories = read_seeds("s", text, None).map_err(|error| error.to_string())?;
    Ok(categories
        .iter()
        .map(|category| format!("{}: {}", category.label, category.words.join(",")))
        .collect())
}

#[test]
fn parses_liwc_with_irregular_spacing_and_conditionals() {
    let text = "\u{feff}%\r01   Harm\r2\t\tCare (all)\r%\rhurt*\t\t1\rHURT*\t01\rlook after   02 1\rkind\t<of>1/2\rlike\t(02 1)2/1\t2\r";
    assert_eq!(
        parse_seeds(text).unwrap(),
        ["Harm: hurt*,look after,like", "Care (all): look after,kind,like"]
    );
}

#[test]
fn parses_informed_priors_and_labelled_lists() {
    assert_eq!(
        parse_seeds("\u{feff}oar sail\nrye sail\n").unwrap(),
        ["oar: oar,sail", "rye: rye,sail"]
    );
    assert_eq!(
        parse_seeds("sea: oar, high tide\nfarm:\nrye\nwinter wheat").unwrap(),
        ["sea: oar,high tide", "farm: rye,winter wheat"]
    );
}

#[test]
fn phrase_alone_on_a_line_is_one_entry() {
    for (text, expected) in [
        ("oil company", &["oil company: oil company"][..]),
        ("energy: oil company", &["energy: oil company"]),
        ("oil company\nbees", &["oil company: oil company", "bees: bees"]),
        ("law: bill of rights", &["law: bill of rights"]),
        (
            "aid: social security act\nsea: oar, sail",
            &["aid: social security act", "sea: oar,sail"],
        ),
        ("sea: oar sail keel\nfarm: rye oat", &["sea: oar,sail,keel", "farm: rye,oat"]),
        ("sea: oar sail keel\nfuel: \"oil company\"", &["sea: oar,sail,keel", "fuel: oil company"]),
        ("sea: oar* sail*", &["sea: oar*,sail*"]),
    ] {
        assert_eq!(parse_seeds(text).unwrap(), expected);
    }
}

#[test]
fn dictionary_error_names_its_line() {
    for (text, start) in [
        ("%\n1\tHarm\n%\n\nhurt\t7", "s, line 5: the category 7 is not listed"),
        ("%\n1\tHarm\n%\nhurt", "s, line 4: expected a word and the numbers"),
        ("%\nHarm\n%", "s, line 2: expected a category's number"),
        ("%\n1 Harm\n01 Care\n%", "s, line 3: the category 1 is listed twice"),
        ("%\n1\tHarm", "s, line 1: the list of categories never ends"),
        ("\n", "s: it holds no seed words"),
    ] {
        assert!(parse_seeds(text).unwrap_err().starts_with(start), "{:?}", parse_seeds(text));
    }
}

fn generate_irregular_text() -> impl Strategy<Value = String> {
    let marks = [
        "\n",
        "\n",
        "\r",
        "\t",
        " ",
        "{\"text\":",
        "---\n",
        "%\n1 a\n%\n",
        "2\n3\n1\n",
        "1 1 2\n",
        "1 0:2\n",
    ];
    let chunks: Vec<_> = marks
        .into_iter()
        .chain(
            r#", , ; " " { } [ ] : ]( ) ( < > / % 0 1 2 id text en sep= null é 田 "a" -"#
                .split(' '),
        )
        .collect();
    let chunk = prop_oneof![12 => prop::sample::select(chunks).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(chunk, 0..30).prop_map(|chunks| chunks.concat())
}

fn create_config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(create_config(3000))]

    #[test]
    fn arbitrary_text_never_panics_in_any_format(text in generate_irregular_text()) {
        for format in FORMATS.into_iter().map(Some).chain([None]) {
            if let Err(message) = read_chunks("file", &[&text], format) {
                prop_assert!(message.starts_with("file"));
            }
        }
        for format in [None, Some(SeedFormat::Liwc), Some(SeedFormat::MrLda), Some(SeedFormat::Dicx), Some(SeedFormat::List)] {
            prop_assert!(read_seeds("file", &text, format).map_or(true, |categories| !categories.is_empty()));
        }
        let samples: Vec<_> = text.lines().map(|line| ColumnSample { name: line.into(), values: text.split(',').map(String::from).collect(), blank_fraction: 0.0 }).collect();
        prop_assert!(guess_roles(&samples, None).text.iter().all(|name| text.contains(name)));
    }

    #[test]
    fn quoted_cells_round_trip(cells in prop::collection::vec(generate_irregular_text(), 1..5)) {
        let cells: Vec<String> = cells.iter().map(|cell| cell.replace(['\r', '\0'], "")).collect();
        let mut writer = ::csv::Writer::from_writer(b"id,text\n".to_vec());
        cells.iter().for_each(|cell| writer.write_record(["7", cell]).unwrap());
        let rows = read_rows("a.csv", str::from_utf8(&writer.into_inner().unwrap()).unwrap());
        prop_assert_eq!(&rows[1..], cells.iter().map(|cell| format!("7|{}", cell.trim())).collect::<Vec<_>>());
    }
}

proptest! {
    #![proptest_config(create_config(4))]

    #[test]
    fn rows_are_independent_of_chunk_size(step in 1_usize..40) {
        for (file, start, record, end) in [
            ("a.csv", "id,text\r\n", "1,\"a \"\"b\"\"\r\nc\"\r\n", ""),
            ("a.json", "[", "{\"n\": 12, \"text\": \"a b\"},\n", "345]"),
            ("a.json", "{\"data\": [", "{\"text\": \"a b\"},\n", "{}]}"),
            ("a.jsonl", "", "{\"n\": NaN, \"m\": -Infinity}\n", ""),
            ("a.md", "", "one line\r\nanother\r\n \r\n", "last"),
            ("a.dat", "", "2 0:1 1:2\r", ""),
        ] {
            let text = [start, &record.repeat(SAMPLE_BYTES * 3 / 2 / record.len()), end].concat();
            let chunks: Vec<&str> = text.as_bytes().chunks(step).map(|chunk| str::from_utf8(chunk).unwrap()).collect();
            prop_assert!(read_chunks(file, &chunks, None).unwrap() == read_rows(file, &text), "{file}");
        }
    }
}

#[test]
fn a_space_after_each_comma_leaves_a_table_with_numbers_a_table() {
    let rows = read_rows("a.csv", "arm, why\n1, \"jobs, taxes\"\n0, the border\n1, crime\n");
    assert_eq!(rows, ["arm|why", "1|jobs, taxes", "0|the border", "1|crime"]);
}
