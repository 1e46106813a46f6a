use polytopic_core::training::{Phase, Step, TopicsOption, TrainOptions, Trainer};

use crate::planted::PlantedConfig;

#[test]
fn progress_counts_the_whole_job() {
    let options = TrainOptions {
        topics: TopicsOption::Named("auto".into()),
        starts: 3.0,
        ..TrainOptions::default()
    };
    let mut trainer =
        Trainer::new(PlantedConfig::new(6).generate().corpus, &options, u64::MAX).unwrap();
    let mut reports = Vec::new();
    let analysis = loop {
        match trainer.step().unwrap() {
            Step::Working(progress) => reports.extend(progress),
            Step::Finished(analysis) => break analysis,
        }
    };
    for (index, report) in reports.iter().enumerate() {
        let remaining = reports.len() - index - 1;
        assert_eq!((report.total_passes, report.starts), (index + 1, 3));
        assert_eq!(report.passes_left == 0, remaining == 0);
        let estimated_total = (report.total_passes + report.passes_left) as f64;
        assert!(
            (0.75..1.4).contains(&(estimated_total / reports.len() as f64)),
            "{report:?} of {}",
            reports.len()
        );
        assert!(report.phase == Phase::Choosing || report.topics == analysis.model.topics.len());
    }
    assert!(reports.is_sorted_by_key(|report| report.start));
}
