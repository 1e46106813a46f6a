use polytopic_core::corpus::WordId;
use polytopic_core::model::Analysis;
use polytopic_core::training::{CombineStarts, StabilityCheck, TrainOptions, Trainer, train};

use crate::planted::{METHODS, PlantedConfig, assert_valid, create_corpus, create_options};
use crate::seeds::create_category;

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len() as f32;
    values.sum::<f32>() / count
}

fn agreement(analysis: &Analysis) -> (f32, f32) {
    let stability = mean(analysis.model.topics.iter().map(|topic| topic.stability.unwrap()));
    (stability, mean(analysis.certainty.as_ref().unwrap().iter().copied()))
}

#[test]
fn planted_topics_are_stable_and_keep_their_seeds() {
    let planted =
        PlantedConfig { languages: 2, documents: 300, ..PlantedConfig::new(6) }.generate();
    for method in METHODS {
        for combine_starts in [CombineStarts::Consensus, CombineStarts::Best] {
            let options = TrainOptions {
                starts: 3.0,
                combine_starts,
                seed_words: vec![create_category(&planted, 3)],
                ..create_options(6, method)
            };
            let analysis = train(planted.corpus.clone(), &options).unwrap();
            assert_valid(&analysis);
            assert!(
                planted.matches(&analysis.model)[3].topic == 0
                    && planted.find_min_similarity(&analysis.model) > 0.9
            );
            let (stability, certainty) = agreement(&analysis);
            assert!(stability > 0.95 && certainty > 0.9, "{method:?}: {stability} and {certainty}");
        }
    }
}

#[test]
fn topics_of_noise_are_not_stable() {
    let mut random = fastrand::Rng::with_seed(1);
    let documents: Vec<Vec<usize>> =
        (0..200).map(|_| (0..20).map(|_| random.usize(..1000)).collect()).collect();
    let analysis = train(
        create_corpus(&documents, 1000, 1),
        &TrainOptions { starts: 3.0, learn_eta: false, ..TrainOptions::topics(10) },
    )
    .unwrap();
    let (stability, certainty) = agreement(&analysis);
    assert!(stability < 0.7 && certainty < 0.7, "{stability} and {certainty}");
}

#[test]
fn checking_stability_leaves_the_topics_as_they_are() {
    let single = train(PlantedConfig::new(5).generate().corpus, &TrainOptions::topics(5)).unwrap();
    assert!(single.certainty.is_none() && single.model.topics[0].stability.is_none());
    let checked = Trainer::check_stability(&single, &StabilityCheck { starts: 3.0 }, u64::MAX)
        .unwrap()
        .finish()
        .unwrap();
    assert!(
        checked.model.word_topics == single.model.word_topics
            && *checked.passage_topics == *single.passage_topics
    );
    assert!(agreement(&checked).0 > 0.95);
}

#[test]
fn stability_predicts_agreement_with_fresh_runs() {
    // Too few topics for too little text, so that runs differ.
    let corpus =
        PlantedConfig { documents: 500, length: 12, ..PlantedConfig::new(40) }.generate().corpus;
    let train_with = |random_seed: u32, starts| {
        train(
            corpus.clone(),
            &TrainOptions { random_seed: random_seed.into(), starts, ..TrainOptions::topics(24) },
        )
        .unwrap()
    };
    let fresh_runs: Vec<_> = (100..108).map(|random_seed| train_with(random_seed, 1.0)).collect();
    let consensus = train_with(1, 4.0);
    let checked = Trainer::check_stability(&consensus, &StabilityCheck { starts: 5.0 }, u64::MAX)
        .unwrap()
        .finish()
        .unwrap();
    let matches: Vec<_> = fresh_runs
        .iter()
        .flat_map(|run| consensus.model.match_topics(&run.model).unwrap())
        .collect();
    let expected = mean(matches.iter().map(|found| found.similarity));
    assert!(expected < 0.85, "the fresh runs agree at {expected}, which tests nothing");
    for analysis in [&consensus, &checked] {
        let (stability, _) = agreement(analysis);
        assert!(
            (stability - expected).abs() < 0.03,
            "stability {stability}, fresh runs {expected}"
        );
    }
}

#[test]
fn topics_match_across_vocabularies_and_counts() {
    let planted = PlantedConfig::new(5).generate();
    let five = train(planted.corpus.clone(), &TrainOptions::topics(5)).unwrap().model;
    let pruned = planted.corpus.without_words(&[WordId(0), WordId(7)]).unwrap();
    let three = train(pruned.into(), &TrainOptions::topics(3)).unwrap().model;
    let (forward, backward) =
        (five.match_topics(&three).unwrap(), three.match_topics(&five).unwrap());
    assert_eq!(forward.iter().filter(|found| found.match_id.is_none()).count(), 2);
    for found in backward {
        assert!(found.similarity > 0.55, "{found:?}");
        assert_eq!(forward[found.match_id.unwrap() as usize].match_id, Some(found.topic));
    }
}
