//! Training, inference and evaluation, in memory and streamed.

use std::fs;

use serde_json::Value;

use crate::fixture::{SEEDED, TestDirectory, assert_refused, expected_themes, generate_text};

#[test]
fn trains_infers_and_evaluates() {
    let directory = TestDirectory::new(90);
    assert_eq!(directory.run_json(&format!("train texts.csv -o m {SEEDED}"))["tokens"], 3600.0);
    assert_eq!(directory.read_themes("m"), expected_themes());

    fs::write(
        directory.path("new.csv"),
        "id,text\n=a,rye zebra barley oat wheat\nb,the of and a to\n",
    )
    .unwrap();
    let table = directory.run("infer m new.csv");
    let rows: Vec<_> = table.lines().skip(1).collect();
    assert!(
        rows[0].starts_with("'=a,modelled,4,2,") && rows[1].starts_with("b,empty,0,,"),
        "{table}"
    );
    let first: Value =
        serde_json::from_str(directory.run("infer m new.csv --json").lines().next().unwrap())
            .unwrap();
    assert_eq!(first["unknownWords"], 1);

    let perplexity = directory.run_json("evaluate m texts.csv")["perplexity"].as_f64().unwrap();
    assert!((4.8..5.6).contains(&perplexity), "each theme has five words, but {perplexity}");
}

#[test]
fn mr_lda_files_work_as_they_are_in_memory_and_streamed() {
    let directory = TestDirectory::new(0);
    directory.write_rows("corpus.txt", "", 90, |row| {
        let french = if row % 4 == 0 { "null".into() } else { generate_text(row, "x") };
        format!("Title {row}\t{}\t{french}", generate_text(row, ""))
    });
    for mode in ["", " --stream"] {
        directory.run(&format!(
            "train corpus.txt -o m --format mr-lda --languages en,fr {SEEDED}{mode}"
        ));
        assert_eq!(directory.read_themes("m --language en"), expected_themes());
        assert_eq!(directory.read_themes("m --language fr")[1], "xbarley xmillet xoat xrye xwheat");
    }
    assert!(!directory.path("m.work").exists());
}

#[test]
fn audit_lists_wildcard_matches_phrases_and_overlaps() {
    let directory = TestDirectory::new(0);
    directory
        .write("news.csv", "id,text\n1,The war and wars. An oil company warned us\n2,Warm oil\n");
    directory.write("seeds", "conflict: war*, wars\nenergy: oil company\nweather: warm, hail");
    let flags = "news.csv --seed-words seeds --stem --exclude-seeds warned";
    assert_eq!(
        directory.run(&format!("audit {flags}")).lines().collect::<Vec<_>>(),
        [
            "conflict: 3 tokens",
            "  war*: war 2 (wars), warm 1, warned 1 (excluded)",
            "  Shared with weather: warm",
            "  One word gives over half of the tokens.",
            "energy: 1 tokens",
            "  oil company: oil company 1",
            "  One word gives over half of the tokens.",
            "weather: 1 tokens",
            "  warm: warm 1",
            "  Not in the vocabulary: hail",
            "  Shared with conflict: warm",
            "  One word gives over half of the tokens.",
        ]
    );
    for mode in ["", " --stream"] {
        let notes = directory.execute(&format!("train {flags} -k 4 -o m{mode}")).stderr;
        let notes = String::from_utf8(notes).unwrap();
        assert!(notes.contains("of \"conflict\" match war (war*), warm (war*)\n"), "{notes}");
    }
}

#[test]
fn rows_that_share_an_id_across_languages_become_tuples() {
    let directory = TestDirectory::new(0);
    let side = |tuple, french| {
        if french {
            format!("t{tuple},fr,{}", generate_text(tuple, "x"))
        } else {
            format!("t{tuple},en,{}", generate_text(tuple, ""))
        }
    };
    directory
        .write_rows("apart.csv", "id,language,text\n", 1200, |row| side(row % 600, row >= 600));
    directory
        .write_rows("together.csv", "id,language,text\n", 1200, |row| side(row / 2, row % 2 == 1));
    for input in ["apart.csv", "together.csv --stream"] {
        directory.run(&format!("train {input} -o m {SEEDED}"));
        assert_eq!(directory.read_themes("m --language fr")[1], "xbarley xmillet xoat xrye xwheat");
    }
    let table =
        directory.run("topics m --export languages-csv --topics 2 --languages fr,en --words 5");
    let rows: Vec<_> = table.lines().collect();
    assert_eq!((rows[0], rows.len()), ("\u{feff}Topic,French,English", 2));
    assert!(rows[1].starts_with("2. rye,\"x") && rows[1].contains("rye*"), "{table}");
    for format in ["csv", "docx", "latex"] {
        for _ in 0..2 {
            directory.run(&format!("topics m --export languages-{format} -o table.{format}"));
        }
        let replacing = format!("topics m --export languages-{format} -o apart.csv");
        assert_refused(&directory.execute(&replacing), "apart.csv");
    }
    assert_eq!(directory.run("infer m apart.csv").lines().count(), 601);
    assert_refused(&directory.execute("train apart.csv -o m --stream"), "sort them by id");
}

#[test]
fn a_resumed_job_gives_the_same_bytes_at_any_thread_count() {
    // Enough for two shards.
    let directory = TestDirectory::new(6000);
    let train = |rest: &str| directory.run_json(&format!("train texts.csv --topics 7 {rest}"));
    train("-o whole --stream --max-passes 2 --threads 1");
    assert_eq!(train("-o resumed --work job --max-passes 1")["training"]["passes"], 1);
    let shard_made = || directory.path("job/shard-1").metadata().unwrap().modified().unwrap();
    let before = shard_made();
    assert_eq!(train("-o resumed --work job --max-passes 2 --threads 3")["training"]["passes"], 2);
    assert_eq!((directory.read("resumed"), shard_made()), (directory.read("whole"), before));
    assert_refused(
        &directory.execute("train texts.csv -o m --work job --topics 8"),
        "other files or options",
    );
    assert_refused(&directory.execute("step map --work job --pass 2 0"), "the job is at pass 3");
}

#[test]
fn streaming_caps_the_vocabulary_at_the_commonest_words() {
    let directory = TestDirectory::new(0);
    let rare = |row: usize| {
        format!("{row:04}").bytes().map(|digit| char::from(digit + 49)).collect::<String>()
    };
    directory.write_rows("texts.csv", "id,text\n", 9000, |row| {
        format!("d{row},{} {}", generate_text(row, ""), rare(row / 2))
    });
    let summary = directory.run_json(&format!(
        "train texts.csv -o m --stream --min-documents 1 --max-words 15 {SEEDED}"
    ));
    assert_eq!((&summary["words"], &summary["tokens"]), (&15.into(), &360_000.0.into()));
}

#[test]
fn bad_input_gives_one_line_and_leaves_the_old_model() {
    let directory = TestDirectory::new(30);
    fs::write(directory.path("m"), "old").unwrap();
    fs::write(directory.path("latin.txt"), b"caf\xe9 au lait\n").unwrap();
    fs::write(directory.path("broken.jsonl"), "{\"text\": \"oar sail\"}\n{\"text\": oar}\n")
        .unwrap();
    fs::write(directory.path("stop.txt"), "the of and\n").unwrap();
    for mode in ["", " --stream"] {
        for (arguments, cause) in [
            ("absent.csv", "can't read absent.csv"),
            ("latin.txt", "--encoding"),
            ("broken.jsonl", "line 2"),
            ("stop.txt", "stop word"),
            ("texts.csv --topics 0", "topics"),
            ("texts.csv --alpha NaN", "--alpha"),
            ("texts.csv --topcs 3", "--topcs"),
            ("texts.csv --text-column body", "it has id, text"),
            ("texts.csv m", "also an input"),
        ] {
            assert_refused(
                &directory.execute(&format!("train -o m --force {arguments}{mode}")),
                cause,
            );
        }
    }
    assert_refused(&directory.execute("train texts.csv -o absent/m"), "can't write absent/m");
    assert_refused(&directory.execute("train texts.csv -o new --work ."), "holds other files");
    assert_refused(&directory.execute("topics m"), "not a Polytopic model");
    assert_eq!(directory.read("m"), b"old");
    assert!(!directory.path("m.work").exists());
}

/// A limit on the size of files fails a write midway, as a full disk does.
#[cfg(unix)]
#[test]
fn a_failed_write_gives_one_line_and_leaves_the_old_model() {
    let directory = TestDirectory::new(90);
    fs::write(directory.path("m"), "old").unwrap();
    for mode in ["", "--stream"] {
        let script = format!(
            "ulimit -f 1; exec \"$0\" train texts.csv -o m --force --topics 50 --max-passes 2 {mode}"
        );
        let mut shell = std::process::Command::new("sh");
        let output = shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_polytopic")])
            .current_dir(&directory.0)
            .output();
        assert_refused(&output.unwrap(), "can't write m");
    }
    assert_eq!(directory.read("m"), b"old");
    assert_eq!(fs::read_dir(&directory.0).unwrap().count(), 3);
}

#[test]
fn word_lists_are_decoded_like_the_documents() {
    let directory = TestDirectory::new(0);
    directory.write("latin.csv", [&b"text\n"[..], &b"caf\xe9 oar sail keel\n".repeat(3)].concat());
    directory.write("latin", b"caf\xe9\n");
    directory.write("marked", "\u{feff}café\n");
    directory.write("utf-16", b"\xff\xfec\0a\0f\0\xe9\0");
    let train =
        "train latin.csv -o m -k 1 --phrases false --text-column text --encoding windows-1252";
    for list in ["latin", "marked", "utf-16"] {
        directory.run(&format!("{train} --stop-words {list}"));
        assert_eq!(directory.read_themes("m"), ["keel oar sail"]);
    }
    for flag in ["--stop-words", "--seed-words"] {
        let output = directory.execute(&format!("train texts.csv -o m {flag} latin"));
        assert_refused(&output, "latin is not UTF-8");
    }
}

#[test]
fn topics_names_an_unsupported_category() {
    let directory = TestDirectory::new(60);
    directory.write("seeds", "Boats: oar, sail\nBees: hive, honey\n");
    directory.run("train texts.csv -o m -k 4 --seed-words seeds");
    let output = directory.execute("topics m");
    assert!(String::from_utf8_lossy(&output.stderr).contains("Bees"));
    assert!(!String::from_utf8_lossy(&output.stdout).contains("Bees"));
}
