//! Runs in batches on every core. Outcomes are taken in order, so the cores change only the speed.

use std::{cmp::Reverse, time::Instant};

use bardo::{Error, Usage};

use super::{
    Corpus, Finding, Kind, News, Options, Progress, Report, Target, Warning,
    case::Case,
    feedback::Feature,
    oracle::Symptom,
    parallel,
    play::{Play, Played},
    shrink::shrink,
    target::Prepared,
    worker::{Knowledge, Outcome, Worker},
};
use crate::coverage::Reach;

const MAX_CUTS: usize = 4;

struct Campaign<'a, F> {
    target: Prepared,
    options: &'a Options,
    knowledge: Knowledge,
    progress: Progress,
    findings: Vec<Finding>,
    warnings: Vec<Warning>,
    reach: Reach,
    /// The cases of this batch that are worth keeping, each with its best news.
    cuts: Vec<(Case, Feature)>,
    deadline: Option<Instant>,
    tell: F,
}

impl Target {
    /// Fuzzes until a limit in `options` is reached, starting from `corpus`. The same seed, corpus
    /// and number of runs give the same report. An error means that a world cannot be opened.
    pub fn fuzz(
        self,
        options: &Options,
        corpus: &Corpus,
        mut tell: impl FnMut(News),
    ) -> Result<Report, Error> {
        let deadline = options.duration.and_then(|duration| Instant::now().checked_add(duration));
        let (mut target, reach) = self.prepare(options.probes, |note| tell(News::Note(note)))?;
        target.seeds.extend(corpus.cases().cloned());
        let (knowledge, progress, findings, warnings, cuts) = Default::default();
        let mut campaign = Campaign {
            target,
            options,
            knowledge,
            progress,
            findings,
            warnings,
            reach,
            cuts,
            deadline,
            tell,
        };
        while !campaign.is_over() {
            campaign.knowledge.corpus.reweigh();
            for outcome in campaign.run_batch()? {
                if campaign.takes_findings() {
                    campaign.absorb(outcome);
                }
            }
            campaign.keep_cuts()?;
            (campaign.tell)(News::Progress(&campaign.progress));
        }
        campaign.note_idle_acceptances();
        let Campaign { target, mut knowledge, progress, findings, warnings, reach, .. } = campaign;
        // A short campaign must not forget what it had no time to play.
        let unplayed = target.seeds.len().saturating_sub(progress.runs as usize);
        let unplayed = corpus.cases().skip(corpus.len().saturating_sub(unplayed));
        unplayed.for_each(|case| knowledge.corpus.add(case.clone(), 1));
        Ok(Report { progress, findings, warnings, corpus: knowledge.corpus, reach })
    }
}

fn has_passed(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() >= deadline)
}

impl<F: FnMut(News)> Campaign<'_, F> {
    fn is_over(&self) -> bool {
        // However little time there is, something is tried. A mod that never starts gets no more.
        (self.progress.runs > 0 && (has_passed(self.deadline) || self.progress.commands == 0))
            || self.options.runs.is_some_and(|runs| self.progress.runs >= runs)
            || !self.takes_findings()
    }

    fn takes_findings(&self) -> bool {
        self.progress.findings < self.options.max_findings
            && self.findings.last().is_none_or(|finding| finding.kind != Kind::BrokenChecks)
    }

    fn note_idle_acceptances(&mut self) {
        for entry in &self.target.rules.accept {
            if !self.findings.iter().any(|finding| finding.is_named_by(entry)) {
                let name = &entry.finding;
                let note = format!(
                    "`accept` has `{name}`, which was not found; if it is mended, take it out"
                );
                (self.tell)(News::Note(&note));
            }
        }
    }

    fn worker(&self) -> Worker<'_> {
        Worker { target: &self.target, options: self.options, knowledge: &self.knowledge }
    }

    fn run_batch(&self) -> Result<Vec<Outcome>, Error> {
        let (worker, first, deadline) = (self.worker(), self.progress.runs, self.deadline);
        // Small at first, when each run still teaches the next a lot.
        let left = self.options.runs.map_or(u64::MAX, |runs| runs - first);
        let jobs = (first / 16).clamp(16, 1024).min(left) as usize;
        let run = |job| (job == 0 || !has_passed(deadline)).then(|| worker.run(first + job as u64));
        Ok(parallel::map(self.options.threads, jobs, run)?.into_iter().flatten().collect())
    }

    fn keep_cuts(&mut self) -> Result<(), Error> {
        let mut cuts = std::mem::take(&mut self.cuts);
        cuts.sort_by_key(|(_, feature)| Reverse(feature.promise()));
        let (worker, deadline) = (self.worker(), self.deadline);
        // At first everything is news, and trimming it all would leave no time to explore.
        let trims = if self.is_over() { 0 } else { 4 + self.progress.runs as usize / 256 };
        let trim = |index: usize| match &cuts[index] {
            (case, feature) if index < trims && feature.is_strong() && !has_passed(deadline) => {
                worker.trim(case.clone(), feature)
            }
            (case, _) => case.clone(),
        };
        let cases = parallel::map(self.options.threads, cuts.len(), trim)?;
        for (case, (_, feature)) in cases.into_iter().zip(cuts) {
            self.knowledge.corpus.add(case, feature.promise());
        }
        self.progress.corpus = self.knowledge.corpus.len();
        Ok(())
    }

    fn absorb(&mut self, outcome: Outcome) {
        let Outcome { case, parent, mut features, symptoms, leaks, acquitted, usage, .. } = outcome;
        self.reach.add(outcome.trail);
        let Knowledge { corpus, coverage, acquittals, .. } = &mut self.knowledge;
        parent.into_iter().for_each(|index| corpus.count_pick(index));
        acquitted.into_iter().for_each(|index| acquittals[index] += 1);
        features.retain_mut(|feature| coverage.add(feature));
        self.cut(&case, features);
        self.progress.features = self.knowledge.coverage.features;
        self.progress.runs += 1;
        self.progress.commands += outcome.commands;
        // A call that ran out is a finding, and no near miss.
        for info in usage.iter().filter(|info| info.faults == 0) {
            self.warn(&info.name, "fuel", info.fuel);
            self.warn(&info.name, "memory", info.memory);
        }
        for (moves, symptom) in symptoms {
            if self.is_news(&symptom) {
                let case = case.up_to(moves);
                let (case, symptom) = self.shrink(case, symptom);
                self.report(&case, symptom);
            }
        }
        for leak in leaks {
            if self.is_news(&leak.symptom) {
                self.report(&leak.round, leak.symptom);
            }
        }
    }

    /// Cuts the case after each move that brought real news, to be carried on from there: the very
    /// next move may have undone the progress.
    fn cut(&mut self, case: &Case, mut features: Vec<Feature>) {
        features.sort_by_key(|feature| Reverse((feature.promise(), feature.moves)));
        let mut ends = Vec::new();
        for feature in features {
            let is_wanted = ends.is_empty() || (feature.is_strong() && ends.len() < MAX_CUTS);
            if is_wanted && !ends.contains(&feature.moves) {
                ends.push(feature.moves);
                self.cuts.push((case.up_to(feature.moves), feature));
            }
        }
    }

    fn is_news(&mut self, symptom: &Symptom) -> bool {
        self.takes_findings() && self.knowledge.known.insert(symptom.key.clone())
    }

    fn play(&self, case: &Case, kind: Kind) -> Played {
        let compares = kind == Kind::Nondeterminism;
        let world = &self.target.worlds[case.world];
        let play = || {
            let world = if kind.is_of_checks() { world.clone() } else { world.unchecked() };
            let mut play = Play::through(world, case, compares);
            // For any other bug, the waiting that it needs is among the case's moves.
            if matches!(kind, Kind::HeldToCap | Kind::HostBug) {
                play.outwait(false);
            }
            play.finish()
        };
        let mut played = play();
        if compares {
            played.compare(&play());
        }
        played
    }

    fn shrink(&self, case: Case, symptom: Symptom) -> (Case, Symptom) {
        let Symptom { kind, key, .. } = &symptom;
        let case = shrink(case, |case| {
            let played = self.play(case, *kind);
            // The waiting that follows a run is not part of its scenario.
            let shows = played.symptom(key).is_some_and(|(moves, _)| *moves <= case.moves.len());
            (shows, played.cost())
        });
        // Its message should quote the small case, which ends where it shows.
        match self.play(&case, *kind).symptom(key).cloned() {
            Some((moves, own)) => (case.up_to(moves), own),
            None => (case, symptom),
        }
    }

    fn report(&mut self, case: &Case, symptom: Symptom) {
        let (setup, config) = (&self.target.worlds[case.world], &self.target.configs[case.world]);
        let mut finding = Finding::new(symptom, case, setup, config, self.progress.runs);
        let entry = self.target.rules.accept.iter().find(|entry| finding.is_named_by(entry));
        finding.accepted = entry.map(|entry| entry.reason.clone());
        self.progress.accepted += usize::from(entry.is_some());
        self.progress.findings +=
            usize::from(entry.is_none() && finding.kind != Kind::BrokenChecks);
        (self.tell)(News::Finding(&finding));
        self.findings.push(finding);
    }

    fn warn(&mut self, name: &str, resource: &'static str, Usage { peak, limit, .. }: Usage) {
        if peak < limit / 4 * 3 {
            return;
        }
        let is_same = |known: &&mut Warning| known.name == name && known.resource == resource;
        match self.warnings.iter_mut().find(is_same) {
            Some(known) if peak > known.peak => (known.peak, known.limit) = (peak, limit),
            Some(_) => {}
            None => self.warnings.push(Warning { name: name.into(), resource, peak, limit }),
        }
    }
}
