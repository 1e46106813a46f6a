//! The passes: map the tiles, reduce the word table, update the priors.

use std::ops::Range;
use std::sync::Arc;

use wide::f32x4;

use super::initial_assignments::{self, AssignmentSource};
use super::likelihood::LikelihoodNormalizer;
use super::mapper::{Discounts, Mapper};
use super::reducer::WordTable;
use super::schedule::Schedule;
use super::split_merge::{SplitMergeMove, SplitMergeSearch};
use super::split_merge_mapper::SplitMergeMapper;
use super::tiles::{Shard, Tile, TilePartition, Tiles, compute_slice_range};
use crate::corpus::{CorpusSubset, Passages};
use crate::math::{ColumnSums, Matrix, padded, random_stream};
use crate::model::{TopicParameters, inference};
use crate::optimizers::anchors::Anchors;
use crate::optimizers::convergence::PassLimit;
use crate::optimizers::initialization::{Initialization, OptimizerConfig, create_passage_table};
use crate::priors::fixed_point::{self, select_rotating_sample};
use crate::priors::{DocumentPrior, EmbeddingSpace, Priors, compute_alpha_table, update_structure};
use crate::runtime::cooperative::{STEP_COST, end_step};
use crate::runtime::{OutOfMemory, parallel};

const FIRST_SPLIT_MERGE_PASS: usize = 32;
const SPLIT_MERGE_INTERVAL: usize = 8;
const LAST_SPLIT_MERGE_PASS: usize = 64;
const LAST_DIRECTION_PASS: usize = 24;
/// Before this pass of a fresh run, topics have not formed enough to regress on anything.
const FIRST_STRUCTURE_PASS: usize = 6;
const MAX_RARE_SMOOTHING_SHARE: f64 = 0.125;
/// A word table of at most this many vectors is summed after every round, since its totals change quickly.
const SMALL_TABLE_VECTORS: usize = 8192;

pub struct Collapsed {
    pub(super) subset: CorpusSubset,
    word_ranges: Vec<Range<usize>>,
    pub(super) partition: TilePartition,
    pub(super) tiles: Tiles,
    pub(super) words: WordTable,
    /// N_dk: each passage's expected tokens in each topic.
    pub(super) passages: Matrix,
    priors: Priors,

    embedding_space: Option<Arc<EmbeddingSpace>>,
    /// A row for each passage, if α differs between them.
    alpha_table: Option<Arc<Matrix>>,
    /// The first pass after which a structured prior is updated.
    first_structure_pass: usize,
    /// For each language and topic: N_k + Σ η, momentum included.
    totals: Vec<Vec<f64>>,
    schedule: Schedule,
    normalizer: LikelihoodNormalizer,
    random_seed: u64,
    /// The pass after which to search for split-merge moves, until a search finds none.
    next_split_merge_pass: Option<usize>,
    /// The moves in progress, which visit the tiles as a pass does.
    split_merge_mapper: Option<SplitMergeMapper>,
    /// Slices are numbered through all rounds of a pass.
    next_slice: usize,
    log_weight: f64,
}

impl Collapsed {
    pub async fn new(
        subset: &CorpusSubset,
        initialization: Initialization,
        config: OptimizerConfig,
    ) -> Result<Self, OutOfMemory> {
        let OptimizerConfig { pass_limit, random_seed, accelerations, embedding_space } = config;
        let is_fresh = matches!(initialization, Initialization::Fresh(_));
        let (priors, partition, source) = match initialization {
            Initialization::Fresh(mut priors) if let Some(space) = &embedding_space => {
                let random = &mut random_stream(random_seed, &[]);
                *priors.document.base_mut() = DocumentPrior::embedded(
                    space.initialize_prior(priors.topic_count(), random).await?,
                );
                let source = AssignmentSource::Prior(priors.document.clone());
                (priors, TilePartition::new(subset), source)
            }
            Initialization::Fresh(priors) if accelerations.anchors => {
                let choose_anchors = || Anchors::choose(subset, &priors, random_seed);
                let (anchors, partition) =
                    parallel::join(choose_anchors, || TilePartition::new(subset));
                (priors, partition, AssignmentSource::Anchors(anchors?))
            }
            Initialization::Fresh(priors) => {
                let source = AssignmentSource::Uniform { topic_count: priors.topic_count() };
                (priors, TilePartition::new(subset), source)
            }
            Initialization::Topics(_, topics) => {
                let passage_topics =
                    inference::infer(&topics.word_topics, &topics.priors.document, subset).await?;
                (
                    topics.priors.clone(),
                    TilePartition::new(subset),
                    AssignmentSource::Topics { topics, passage_topics },
                )
            }
        };
        let (word_count, topic_count) = (subset.word_count(), priors.topic_count());
        let (mut tiles, context_lengths) =
            initial_assignments::initialize_assignments(subset, &partition, source, random_seed)
                .await?;
        let mut counts = Matrix::zeros_in_steps(word_count, topic_count).await?;
        let mut passages = create_passage_table(subset.passage_count(), topic_count).await?;
        initial_assignments::count_assignments(
            subset,
            &partition,
            &mut tiles,
            &mut counts,
            &mut passages,
        )
        .await?;

        let normalizer = LikelihoodNormalizer::new(context_lengths);
        let mean_cell_count =
            is_fresh.then(|| subset.token_count() / word_count as f64 / topic_count as f64);
        let context_length = normalizer.find_median_context_length();
        // A move needs topics that have formed, and some passes after it.
        let first_split_merge_pass = match pass_limit {
            PassLimit::Exactly(passes) => passes / 3,
            PassLimit::UntilConverged { .. } => FIRST_SPLIT_MERGE_PASS,
        };
        let mut optimizer = Self {
            subset: subset.clone(),
            word_ranges: subset.word_ranges(),
            words: WordTable::new(counts, priors.word.max_shares.as_deref(), &partition).await?,
            partition,
            tiles,
            alpha_table: compute_alpha_table(&priors.document, subset, Some(&passages))?
                .map(Arc::new),
            passages,
            first_structure_pass: if is_fresh { FIRST_STRUCTURE_PASS } else { 0 },
            priors,
            totals: Vec::new(),
            schedule: Schedule::new(
                pass_limit.max_passes(),
                mean_cell_count,
                context_length,
                accelerations,
            ),
            normalizer,
            random_seed,
            // Topics that a user has seen or merged must keep their identity.
            next_split_merge_pass: (is_fresh
                && accelerations.split_merge
                && embedding_space.is_none())
            .then_some(first_split_merge_pass),
            embedding_space,
            split_merge_mapper: None,
            next_slice: 0,
            log_weight: 0.0,
        };
        optimizer.reduce(0.0);
        Ok(optimizer)
    }

    /// Runs a short part of a pass. At the end of one, returns the log-likelihood per token.
    pub fn step(&mut self) -> Result<Option<f64>, OutOfMemory> {
        // A step is several rounds of a small corpus, or a slice of one round of a large one.
        let (group_count, slice_count) = (self.partition.group_count(), self.slice_count());
        let (round, slice) = (self.next_slice / slice_count, self.next_slice % slice_count);
        let round_count = (group_count as u64 * STEP_COST / self.pass_cost())
            .clamp(1, (group_count - round) as u64);
        let rounds = round..round + round_count as usize;
        self.next_slice = (self.next_slice + rounds.len()) % (slice_count * group_count);
        if self.words.weights.vectors().len() <= SMALL_TABLE_VECTORS {
            for round in rounds {
                self.map(round..round + 1, slice);
                let sum_shard = |shard: &Shard| self.words.weights.column_sums(shard.rows.clone());
                self.set_totals(self.partition.shards.iter().map(sum_shard).collect());
            }
        } else {
            self.map(rounds, slice);
        }
        if self.next_slice > 0 {
            return Ok(None);
        }
        if self.split_merge_mapper.take().is_some() {
            self.reduce(0.0);
            self.update_alpha_table()?;
            return Ok(None);
        }

        let log_weight = std::mem::take(&mut self.log_weight);
        let log_likelihood = self.normalizer.normalize(log_weight, &self.priors.document);
        self.schedule.end_pass();
        self.reduce(self.schedule.compute_momentum(self.entry_count()));
        self.update_priors();
        let has_new_directions = self.update_directions()?;
        if self.update_structure()? || has_new_directions {
            self.update_alpha_table()?;
        }
        Ok(Some(log_likelihood))
    }

    /// Turns the topics' directions towards their passages, and returns whether that was due. It costs
    /// more than a pass over short texts.
    fn update_directions(&mut self) -> Result<bool, OutOfMemory> {
        let pass_count = self.schedule.pass_count;
        if let Some((space, alpha)) = self.embedding_space.as_ref().zip(self.alpha_table.as_ref())
            && pass_count.is_multiple_of(2)
            && pass_count <= LAST_DIRECTION_PASS
        {
            *self.priors.document.base_mut() =
                DocumentPrior::embedded(space.update_prior(&self.subset, &self.passages, alpha)?);
            return Ok(true);
        }
        Ok(false)
    }

    /// Returns whether an update was due. They get rarer as the topics change less.
    fn update_structure(&mut self) -> Result<bool, OutOfMemory> {
        let (pass_count, prior) = (self.schedule.pass_count, &mut self.priors.document);
        let interval = match pass_count {
            ..24 => 2,
            24..64 => 4,
            _ => 8,
        };
        if prior.structure().is_none() || !pass_count.is_multiple_of(interval) {
            return Ok(false);
        }
        if pass_count >= self.first_structure_pass {
            update_structure(prior, &self.subset, &self.passages)?;
        } else {
            let sample = select_rotating_sample(0..self.passages.rows(), 2048, pass_count);
            fixed_point::update_document_prior(prior.base_mut(), &self.passages, &sample);
        }
        prior.limit_concentration(self.normalizer.token_count);
        Ok(true)
    }

    fn update_alpha_table(&mut self) -> Result<(), OutOfMemory> {
        let table = compute_alpha_table(&self.priors.document, &self.subset, Some(&self.passages))?;
        self.alpha_table = table.map(Arc::new);
        Ok(())
    }

    /// Whether the topics may yet be rearranged, so that level scores don't mean convergence.
    pub fn has_pending_split_merge(&self) -> bool {
        self.next_split_merge_pass.is_some()
    }

    /// Ends momentum, and returns the number of passes to run without it.
    pub fn start_cooldown(&mut self) -> usize {
        self.schedule.start_cooldown()
    }

    /// The number of slices in a round.
    pub(super) fn slice_count(&self) -> usize {
        self.pass_cost().div_ceil(STEP_COST * self.partition.group_count() as u64) as usize
    }

    /// In the units of [`STEP_COST`]. An entry costs about 20 vectors besides those of its row.
    pub fn pass_cost(&self) -> u64 {
        (self.entry_count() as u64 * (self.passages.width() as u64 + 20)).max(1)
    }

    pub fn entry_count(&self) -> usize {
        self.subset.entry_count()
    }

    pub fn topic_count(&self) -> usize {
        self.priors.topic_count()
    }

    pub fn has_seeds(&self) -> bool {
        !self.priors.word.boosts.is_empty()
    }

    pub fn get_current_topics(&self) -> Result<TopicParameters, OutOfMemory> {
        self.create_topics(&self.words.counts)
    }

    /// `counts` has its rows in the partition's order.
    pub(super) fn create_topics(&self, counts: &Matrix) -> Result<TopicParameters, OutOfMemory> {
        let mut by_word_id = Matrix::zeros(counts.rows(), counts.columns())?;
        by_word_id.update_rows(|word, row| {
            row.copy_from_slice(counts.padded_row(self.partition.row(word)))
        });
        Ok(TopicParameters::from_counts(by_word_id, &self.word_ranges, self.priors.clone()))
    }

    /// Maps one slice of each tile of `rounds`, or applies the pending moves to it.
    fn map(&mut self, rounds: Range<usize>, slice: usize) {
        let (parameters, slice_count, width) =
            (self.get_round_parameters(), self.slice_count(), self.passages.width());
        let (random_seed, pass) = (self.random_seed, self.schedule.pass_count + 1);
        let (partition, split_merge_mapper) = (&self.partition, &self.split_merge_mapper);
        let map_tile = &|tile: Tile| {
            let range = compute_slice_range(tile.entries.len(), slice, slice_count);
            let tile = Tile { entries: &mut tile.entries[range], ..tile };
            if let Some(mapper) = split_merge_mapper {
                mapper.apply(tile, width);
                return 0.0;
            }
            let Tile { round, shard: &Shard { language, .. }, block, entries, words, passages } =
                tile;
            let random = random_stream(random_seed, &[pass, round, slice, block, language]).u64(..);
            parameters
                .create_mapper(language, partition.blocks[block].start)
                .map(entries, words, passages, random)
        };
        self.log_weight += partition.update(
            rounds,
            &mut self.tiles,
            &mut self.words.weights,
            &mut self.passages,
            map_tile,
        );
    }

    fn reduce(&mut self, momentum: f32) {
        let totals = self.words.reduce(
            &self.partition,
            &self.get_smoothed_eta(),
            &self.priors.word.boosts,
            momentum,
        );
        self.set_totals(totals);
    }

    /// Boosts are subtracted: in a topic's total they would crowd out its other words.
    fn set_totals(&mut self, shard_totals: Vec<Vec<f64>>) {
        let sum_language = |(language, word_range)| {
            let shards = shard_totals.iter().skip(language).step_by(self.word_ranges.len());
            let totals = ColumnSums::total(self.topic_count(), shards).into_iter();
            let boosts = self.priors.word.sum_boosts(word_range, self.topic_count());
            totals.zip(boosts).map(|(total, boost)| total - boost).collect()
        };
        self.totals = self.word_ranges.iter().enumerate().map(sum_language).collect();
    }

    /// Uses other samples in each pass, of a size that costs a few percent of one.
    fn update_priors(&mut self) {
        const SAMPLE_WORDS: usize = 128;
        let pass_count = self.schedule.pass_count;
        let sample_size = (self.entry_count() / 512).max(512).max(4 * self.topic_count());
        let sample = select_rotating_sample(0..self.passages.rows(), sample_size, pass_count);
        fixed_point::update_document_prior(&mut self.priors.document, &self.passages, &sample);
        self.priors.document.limit_concentration(self.normalizer.token_count);
        if !self.priors.word.is_learned {
            return;
        }
        for (language, smoothed_eta) in self.get_smoothed_eta().into_iter().enumerate() {
            let word_range = &self.word_ranges[language];
            let sample = select_rotating_sample(word_range.clone(), SAMPLE_WORDS, pass_count * 31);
            let rows: Vec<_> = sample.into_iter().map(|word| self.partition.row(word)).collect();
            let smoothing = f64::from(smoothed_eta) * word_range.len() as f64;
            let token_counts: Vec<_> =
                self.totals[language].iter().map(|total| total - smoothing).collect();
            let eta = &mut self.priors.word.eta[language];
            // Where words are few and rare, a larger η blurs the topics, which raises its estimate
            // further, until all topics are equal.
            let mean_frequency = token_counts.iter().sum::<f64>() / word_range.len().max(1) as f64;
            let max_eta = (0.006 * mean_frequency as f32).max(0.06);
            *eta = fixed_point::estimate_eta(
                *eta,
                &self.words.counts,
                &rows,
                word_range.len(),
                &token_counts,
            )
            .min(max_eta);
        }
    }

    pub async fn find_split_merge_moves(&self) -> Result<Option<Vec<SplitMergeMove>>, OutOfMemory> {
        if self.next_split_merge_pass != Some(self.schedule.pass_count)
            || self.schedule.is_in_cooldown()
        {
            return Ok(None);
        }
        let topics = &self.get_current_topics()?;
        end_step().await;
        let search = SplitMergeSearch {
            topics,
            word_counts: &self.words.counts,
            passage_counts: &self.passages,
            subset: &self.subset,
            sample: &self.sample_passages((1000 * self.topic_count()).max(100_000)),
        };
        Ok(Some(search.find_moves().await?))
    }

    pub fn start_split_merge(&mut self, moves: &[SplitMergeMove]) -> Result<(), OutOfMemory> {
        self.next_split_merge_pass = Some(self.schedule.pass_count + SPLIT_MERGE_INTERVAL)
            .filter(|&pass| !moves.is_empty() && pass <= LAST_SPLIT_MERGE_PASS);
        self.split_merge_mapper =
            (!moves.is_empty()).then(|| SplitMergeMapper::new(&self.partition, moves));
        for &SplitMergeMove { retained, freed, split, .. } in moves {
            self.priors.document.apply_split_merge(retained, freed, split)?;
        }
        Ok(())
    }

    /// Returns the indices of random passages that hold about `entry_count` entries.
    pub(super) fn sample_passages(&self, entry_count: usize) -> Vec<usize> {
        let fraction = entry_count as f64 / self.entry_count() as f64;
        let mut random = random_stream(self.random_seed, &[]);
        (0..self.passages.rows()).filter(|_| random.f64() < fraction).collect()
    }

    fn get_smoothed_eta(&self) -> Vec<f32> {
        self.priors.word.eta.iter().map(|eta| eta + self.schedule.smoothing).collect()
    }

    pub(super) fn get_round_parameters(&self) -> RoundParameters {
        let eta = self.get_smoothed_eta();
        let invert_totals = |language: usize| {
            let totals = &self.totals[language];
            let smoothing =
                f64::from(eta[language]) * self.word_ranges[language].len().max(1) as f64;
            let mut inverses: Vec<f32> =
                totals.iter().map(|total| total.max(smoothing).recip() as f32).collect();
            // A rare subject's topic would be mostly smoothing, and attract any passage of rare words.
            let mean_total = totals.iter().sum::<f64>() / totals.len() as f64;
            let min_total = (smoothing / MAX_RARE_SMOOTHING_SHARE).min(mean_total);
            for &topic in &self.priors.word.rare_topics {
                inverses[topic] = inverses[topic].min(min_total.recip() as f32);
            }
            padded(&inverses)
        };
        RoundParameters {
            document_prior: self.priors.document.clone(),
            alpha_table: self.alpha_table.clone(),
            inverse_totals: (0..eta.len()).map(invert_totals).collect(),
            eta,
            discounts: self.schedule.compute_discounts(&self.priors.document),
        }
    }
}

/// What the mappers of a round share.
pub(super) struct RoundParameters {
    document_prior: DocumentPrior,
    alpha_table: Option<Arc<Matrix>>,
    inverse_totals: Vec<Vec<f32x4>>,
    eta: Vec<f32>,
    discounts: Discounts,
}

impl RoundParameters {
    /// A mapper for a tile whose block starts at `first_passage`.
    pub fn create_mapper(&self, language: usize, first_passage: usize) -> Mapper<'_> {
        let alpha = self.document_prior.get_rows(self.alpha_table.as_deref()).skip(first_passage);
        Mapper::new(alpha, &self.inverse_totals[language], self.eta[language], self.discounts)
    }
}
