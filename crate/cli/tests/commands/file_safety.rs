//! No command replaces or removes a file that is not its own.

use std::fs;

use crate::fixture::{TestDirectory, assert_refused};

const TRAIN: &str = "train texts.csv -k 3 --max-passes 2";

const WRITERS: [&str; 9] = [
    TRAIN,
    "infer m texts.csv",
    "infer m texts.csv --json",
    "topics m",
    "topics m --json",
    "topics m --export topics-csv",
    "topics m --export words-csv",
    "topics m --export ldavis",
    "topics m --export mallet-topic-keys",
];

#[test]
fn an_output_replaces_only_an_empty_file_or_one_of_its_own_kind() {
    let directory = TestDirectory::new(30);
    directory.run(&format!("{TRAIN} -o m"));
    let mut files = vec![
        b"{\"id\":\"a\",\"text\":\"oar sail\"}\n".to_vec(),
        b"[{\"id\":0,\"text\":\"oar sail\"}]".to_vec(),
        b"id,status,text\n1,open,oar sail\n".to_vec(),
        b"0\t1\toar sail\n1\t0\trye oat\n".to_vec(),
        b"1 20% of boats sink\n".to_vec(),
        b"POLYTOPIC STUDY\n".to_vec(),
    ];
    let first_output = files.len();
    for writer in WRITERS {
        directory.write("out", "");
        directory.run(&format!("{writer} -o out"));
        files.push(directory.read("out"));
    }
    for (writer, own_index) in WRITERS.iter().zip(first_output..) {
        for (index, content) in files.iter().enumerate() {
            directory.write("out", content);
            if index == own_index {
                directory.run(&format!("{writer} -o out"));
            } else {
                assert_refused(&directory.execute(&format!("{writer} -o out")), "--force");
            }
            assert_eq!(&directory.read("out"), content, "{writer}");
        }
        directory.write("out", &files[0]);
        directory.run(&format!("{writer} -o out --force"));
        assert_eq!(directory.read("out"), files[own_index]);
    }
}

#[test]
fn an_input_is_never_replaced_under_any_name() {
    let directory = TestDirectory::new(30);
    directory.run(&format!("{TRAIN} -o m"));
    directory.write("stop", "oar\n");
    directory.write("words", "oar\nsail\n");
    directory.write("counts.ldac", "2 0:1 1:2\n");
    for (command, input) in [
        ("train texts.csv", "texts.csv"),
        ("train texts.csv --stop-words stop", "stop"),
        ("train texts.csv --stream --seed-words prior", "prior"),
        ("train counts.ldac --vocabulary words", "words"),
        ("infer m counts.ldac --vocabulary words", "words"),
        ("infer m texts.csv", "m"),
        ("topics m", "m"),
    ] {
        let content = directory.read(input);
        let mut names = vec![input, "hard"];
        fs::hard_link(directory.path(input), directory.path("hard")).unwrap();
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(input, directory.path("soft")).unwrap();
            names.push("soft");
        }
        for name in &names {
            assert_refused(&directory.execute(&format!("{command} --force -o {name}")), "an input");
        }
        assert_eq!(directory.read(input), content);
        names[1..].iter().for_each(|name| fs::remove_file(directory.path(name)).unwrap());
    }
}

#[test]
fn step_finish_does_not_replace_a_corpus() {
    let directory = TestDirectory::new(30);
    directory.run(&format!("{TRAIN} -o m --work job"));
    assert_refused(&directory.execute("step finish --work job -o texts.csv"), "--force");
}

#[test]
fn a_directory_of_other_files_is_refused_whatever_their_names() {
    for (name, content) in [("lock", ""), ("lock", "mine"), ("job.json", "{}"), ("sample", "mine")]
    {
        let directory = TestDirectory::new(30);
        fs::create_dir(directory.path("m.work")).unwrap();
        directory.write(&format!("m.work/{name}"), content);
        for mode in ["--stream", "--work m.work"] {
            assert_refused(&directory.execute(&format!("{TRAIN} -o m {mode}")), "other files");
        }
        assert_eq!(directory.list("m.work"), [name]);
        assert_eq!(directory.read(&format!("m.work/{name}")), content.as_bytes());
    }
}

#[test]
fn only_the_jobs_own_files_are_removed_from_its_directory() {
    let directory = TestDirectory::new(30);
    directory.run(&format!("{TRAIN} -o m --work m.work"));
    directory.write("m.work/checkpoint.bak", directory.read("m.work/checkpoint"));
    directory.write("m.work/notes.txt", "mine");
    directory.write("m.work/shard-7", "mine");
    directory.run(&format!("{TRAIN} -o m --stream"));
    assert_eq!(directory.list("m.work"), ["checkpoint.bak", "notes.txt", "shard-7"]);
}

#[test]
fn a_job_does_not_overwrite_a_file_with_one_of_its_names() {
    let directory = TestDirectory::new(30);
    directory.run("train texts.csv -o m --work job --max-passes 1");
    directory.write("job/gamma-2-0", "mine");
    let output = directory.execute("train texts.csv -o m --work job --max-passes 2");
    assert_refused(&output, "gamma-2-0 exists");
    assert_eq!(directory.read("job/gamma-2-0"), b"mine");
}

#[test]
fn a_failed_preparation_leaves_the_users_empty_directory() {
    let directory = TestDirectory::new(30);
    fs::create_dir(directory.path("job")).unwrap();
    assert_refused(&directory.execute("train texts.csv -o m --work job -k 0"), "topics");
    assert!(directory.list("job").is_empty());
}
