use polytopic_core::corpus::WordId;
use polytopic_core::query::{TopicOptions, compute_topic_map, describe_topics};
use polytopic_core::runtime::ErrorCode;
use polytopic_core::storage::model_file::{VERSION, load, save};

use crate::models::two_languages;

fn file() -> Vec<u8> {
    let mut model = two_languages().model;
    model.set_label(0, "boats").unwrap();
    model.topics[0].seeds = vec![WordId(1), WordId(5)];
    model.topics[1].stability = Some(0.5);
    save(&model).unwrap()
}

fn refusal(file: &[u8]) -> &'static str {
    load(file).unwrap_err().code()
}

#[test]
fn a_loaded_model_saves_the_same_bytes() {
    let model = load(&file()).unwrap();
    assert_eq!(model.word_topics, two_languages().model.word_topics);
    assert_eq!(model.topics[0].label.as_deref(), Some("boats"));
    assert_eq!(save(&model).unwrap(), file());
}

#[test]
fn a_file_cut_anywhere_is_refused_as_cut() {
    let file = file();
    assert!((1..file.len()).all(|length| refusal(&file[..length]) == "truncated-model"));
}

#[test]
fn a_file_with_any_bit_changed_is_refused() {
    let file = file();
    for bit in 0..file.len() * 8 {
        let mut altered = file.clone();
        altered[bit / 8] ^= 1 << (bit % 8);
        let code = refusal(&altered);
        assert!(bit < 32 * 8 || code == "damaged-model");
    }
}

#[test]
fn newer_longer_and_foreign_files_are_refused_with_their_cause() {
    let mut newer = file();
    newer[16..20].copy_from_slice(&(VERSION + 1).to_le_bytes());
    assert_eq!(refusal(&newer), "newer-model");
    assert_eq!(refusal(&[file(), vec![0]].concat()), "damaged-model");
    assert_eq!([refusal(b""), refusal(b"id,text\n")], ["not-a-model"; 2]);
}

#[test]
fn wrong_contents_under_a_right_checksum_never_panic() {
    let (file, mut random, mut refused) = (file(), fastrand::Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let mut altered = file.clone();
        altered[random.usize(32..file.len())] = random.u8(..);
        let checksum = crc32fast::hash(&altered[32..]);
        altered[20..24].copy_from_slice(&checksum.to_le_bytes());
        let Ok(model) = load(&altered) else {
            refused += 1;
            continue;
        };
        assert_eq!(describe_topics(&model, &TopicOptions::default()).unwrap().len(), 2);
        assert!(compute_topic_map(&model, 0..2).unwrap().iter().all(|point| point.x.is_finite()));
    }
    assert!(refused > 300);
}

fn append_section(mut file: Vec<u8>, tag: &str, is_required: bool) -> Vec<u8> {
    file.extend([&[tag.len() as u8], tag.as_bytes(), &[is_required.into(), 2, 7, 7]].concat());
    let (checksum, length) = (crc32fast::hash(&file[32..]), file.len() as u64 - 32);
    file[20..24].copy_from_slice(&checksum.to_le_bytes());
    file[24..32].copy_from_slice(&length.to_le_bytes());
    file
}

#[test]
fn unknown_section_is_skipped_unless_it_is_required() {
    assert_eq!(save(&load(&append_section(file(), "future", false)).unwrap()).unwrap(), file());
    let error = load(&append_section(file(), "future", true)).unwrap_err();
    assert_eq!(error.code(), "newer-model");
    assert!(
        error
            .to_string()
            .contains(&format!("({}) and needs its section \"future\"", env!("CARGO_PKG_VERSION")))
    );
}
