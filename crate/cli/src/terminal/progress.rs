//! Progress bars on standard error. They are hidden unless it is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use polytopic_core::model::Analysis;
use polytopic_core::training::{Step, TrainError, Trainer};

fn create_bar(length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates are constant");
    ProgressBar::new(length)
        .with_style(style.progress_chars("=> "))
        .with_finish(ProgressFinish::AndClear)
}

pub fn create_reading_bar(task: &'static str, bytes: u64) -> ProgressBar {
    create_bar(bytes, "{prefix} [{bar:30}] {bytes} of {total_bytes}, {eta} left").with_prefix(task)
}

pub fn create_encoding_bar(token_count: u64) -> ProgressBar {
    create_bar(token_count, "Encoding [{bar:30}] {pos} of {len} tokens, {eta} left")
}

pub fn create_training_bar() -> ProgressBar {
    let bar = create_bar(1, "Training [{bar:30}] {elapsed} {msg}").with_message("starting");
    bar.tick();
    bar
}

/// Runs `trainer` behind a bar, to its end or for `max_steps` steps.
pub fn run_trainer(mut trainer: Trainer, max_steps: Option<u32>) -> Result<Analysis, TrainError> {
    let (bar, mut step_count) = (create_training_bar(), 0);
    while max_steps.is_none_or(|max_steps| step_count < max_steps) || !trainer.has_topics() {
        step_count += 1;
        match trainer.step()? {
            Step::Finished(analysis) => return Ok(analysis),
            Step::Working(Some(progress)) => {
                bar.set_length((progress.pass + progress.passes_left) as u64);
                bar.set_position(progress.pass as u64);
                let (topics, start, pass, likelihood) =
                    (progress.topics, progress.start, progress.pass, progress.log_likelihood);
                bar.set_message(format!(
                    "{topics} topics, start {start}, pass {pass}, likelihood {likelihood:.4}"
                ));
            }
            Step::Working(None) => {}
        }
    }
    trainer.get_best_analysis()
}
