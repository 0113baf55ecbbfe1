//! Answers options: the domains diagnose, their findings are correlated, and a view is opened.

use super::Case;
use crate::correlate;
use crate::diagnosis::{self, Diagnosis};
use crate::figure::{self, Control, Opened, Page, Screen};
use crate::note::{self, Note, NoteKind};
use crate::options::key;
use crate::paste::ending::Ending;
use crate::report::{self, FullReport, Report, SCHEMA};
use crate::view::LOGS_TAB;
use crate::{Error, Options, Verdict, View};

const SQL_ALONE: &str = "This is SQL alone, which does not tell how it ran. Add the broker's response to it.";

impl Case {
    /// Everything known about the case: the same object as `segscope --json`.
    ///
    /// # Errors
    /// An option has a value that cannot be used, such as a server that no paste names.
    ///
    /// ```
    /// let mut case = segscope::Case::new();
    /// case.add("run.json", r#"{"exceptions": [], "numServersQueried": 3, "numServersResponded": 2}"#)?;
    ///
    /// let json = serde_json::to_value(case.full_report(&segscope::Options::new())?)?;
    /// assert_eq!(json["queries"][0]["numServersResponded"], 2);
    /// assert_eq!(json["verdict"]["tone"], "error");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn full_report(&self, options: &Options) -> Result<FullReport, Error> {
        self.inquire(options, |inquiry| {
            let report = inquiry.report()?;
            Ok(FullReport {
                verdict: inquiry.verdict(&*inquiry.open()?),
                #[cfg(feature = "diagnostics")]
                fixes: inquiry.fixes.iter().filter_map(crate::fix::Fix::report).collect(),
                #[cfg(feature = "views")]
                advice: inquiry.workload.ranking().map(crate::advice::Ranking::report).unwrap_or_default(),
                #[cfg(feature = "views")]
                log_comparison: inquiry.workload.comparison().map(crate::advice::comparison::Comparison::report),
                #[cfg(feature = "views")]
                failures: inquiry.case.logs.report(),
                #[cfg(feature = "balance")]
                availability: inquiry.case.balance.availability_report(inquiry.options)?,
                report,
            })
        })
    }

    /// As [`Case::full_report`], without the verdict.
    ///
    /// # Errors
    /// As for [`Case::full_report`].
    pub fn report(&self, options: &Options) -> Result<Report, Error> {
        self.inquire(options, |inquiry| inquiry.report())
    }

    /// What to draw: the view named by the option `view`, else the one with the worst finding.
    ///
    /// # Errors
    /// As for [`Case::full_report`].
    pub fn screen(&self, options: &Options) -> Result<Screen, Error> {
        self.inquire(options, |inquiry| inquiry.screen())
    }

    #[cfg(feature = "cli")]
    pub(crate) fn notes(&self, options: &Options) -> Result<Vec<Note>, Error> {
        self.inquire(options, |inquiry| Ok(inquiry.diagnosis.notes))
    }

    #[cfg(all(feature = "cli", feature = "diagnostics"))]
    pub(crate) fn fixes(&self, options: &Options) -> Result<Vec<crate::fix::Fix>, Error> {
        self.inquire(options, |inquiry| Ok(inquiry.fixes))
    }

    #[cfg(all(feature = "cli", feature = "views"))]
    pub(crate) fn advice(&self, options: &Options) -> Result<crate::advice::Judged, Error> {
        self.inquire(options, |inquiry| Ok(inquiry.workload))
    }

    /// Gives `look` the case and the options that a screen is of, which are under aliases if `options` ask for that.
    #[cfg(feature = "web")]
    pub(crate) fn as_shown<T>(&self, options: &Options, look: impl FnOnce(&Case, &Options) -> T) -> Result<T, Error> {
        let twin = options.wants_aliases().then(|| self.twin(options)).transpose()?;
        let (case, options) = twin.as_ref().map_or((self, options), |(twin, options)| (twin, options));
        Ok(look(case, options))
    }

    fn inquire<T>(&self, options: &Options, answer: fn(Inquiry) -> Result<T, Error>) -> Result<T, Error> {
        let twin = options.wants_aliases().then(|| self.twin(options)).transpose()?;
        let (case, asked) = twin.as_ref().map_or((self, options), |(twin, options)| (twin, options));
        let problems = options.problems();
        #[cfg(feature = "archives")]
        let problems = problems.chain(self.refusal_notes(options.wants_aliases(), asked.flag(key::UNREAD)));
        let mut problems: Vec<Note> = problems.collect();
        // From the pastes as they are, since a twin has lost its stack traces.
        let release = self.release(options, &mut problems);
        let mut asked = asked.clone().with(key::RELEASE, release);
        if asked.get(key::VIEW) == Some(LOGS_TAB) {
            asked = asked.with(key::VIEW, View::Plan.key()).with(key::PLAN_QUERY, "log");
        }
        // The domains need to know too: no server is safe to stop while a call's answer is missing.
        if [&problems, &case.notes].iter().any(|notes| note::has(notes, NoteKind::Unread)) || case.has_failed_call() {
            asked = asked.with(key::UNREAD, true);
        }
        answer(Inquiry::new(case, &asked, problems)?)
    }

    fn views(&self) -> Vec<View> {
        View::ALL.into_iter().filter(|view| self.has_input_for(*view)).collect()
    }

    fn has_failed_call(&self) -> bool {
        cfg_select! {
            feature = "views" => { self.logs.kinds.iter().any(|kind| kind.is_answer) }
            _ => false,
        }
    }

    fn is_sql_alone(&self) -> bool {
        cfg_select! {
            feature = "plan" => { !self.plan.statements.is_empty() && self.views().is_empty() }
            _ => false,
        }
    }
}

struct Inquiry<'a> {
    case: &'a Case,
    options: &'a Options,
    diagnosis: Diagnosis,
    #[cfg(feature = "diagnostics")]
    fixes: Vec<crate::fix::Fix>,
    #[cfg(feature = "views")]
    workload: crate::advice::Judged,
    /// The changes that the advice has chosen. They are in the fixes, but are no findings.
    #[cfg(feature = "plan")]
    remedies: Vec<diagnosis::Conclusion>,
    /// The view that opens.
    view: View,
}

impl<'a> Inquiry<'a> {
    /// `problems` are those of the options as they were given.
    fn new(case: &'a Case, options: &'a Options, problems: Vec<Note>) -> Result<Inquiry<'a>, Error> {
        let mut diagnosis = Diagnosis { notes: [problems, case.notes.clone()].concat(), ..Diagnosis::default() };
        #[cfg(feature = "plan")]
        case.plan.diagnose(options, &mut diagnosis);
        #[cfg(feature = "views")]
        let workload = case.workload.judge(&case.plan, case.pastes.len(), options, &mut diagnosis)?;
        #[cfg(feature = "plan")]
        let remedies = cfg_select! {
            feature = "views" => { workload.ranking().map(crate::advice::Ranking::remedies).unwrap_or_default() }
            _ => Vec::new(),
        };
        #[cfg(feature = "routing")]
        case.routing.diagnose(options, &mut diagnosis)?;
        #[cfg(feature = "balance")]
        case.balance.diagnose(&case.routing, options, &mut diagnosis)?;
        #[cfg(feature = "ingestion")]
        case.ingestion.diagnose(&case.routing, options, &mut diagnosis)?;
        #[cfg(feature = "views")]
        case.logs.diagnose(options, &mut diagnosis);
        if case.is_sql_alone() {
            diagnosis.notes.push(Note::remark(SQL_ALONE));
        }
        let mut seen = foldhash::HashSet::default();
        diagnosis.notes.retain(|note| seen.insert(note.text.clone()));

        #[cfg(feature = "views")]
        if let Some(evidence) = correlate::Evidence::new(&case.plan, &case.routing, &case.ingestion, options)? {
            correlate::across_views(&evidence, &mut diagnosis.conclusions);
        }
        #[cfg(feature = "views")]
        correlate::known_cause::add(&case.logs, &case.plan, &case.routing, options, &mut diagnosis.conclusions)?;
        #[cfg(feature = "views")]
        correlate::druid_reads::add(&case.plan, &case.balance, options, &mut diagnosis.conclusions);
        let first = || case.views().first().copied().unwrap_or_default();
        correlate::gate::add_gaps(&mut diagnosis, first);
        correlate::gate::close(&mut diagnosis, options);
        diagnosis::sort(&mut diagnosis.conclusions);

        #[cfg(feature = "diagnostics")]
        let fixes = crate::fix::of(&case.plan, diagnosis.conclusions.iter().chain(&remedies), options);
        #[cfg(feature = "diagnostics")]
        crate::fix::complete_fragments(&fixes, &case.plan, &mut diagnosis.conclusions);

        let chosen = options.get(key::VIEW).and_then(View::from_key);
        let view = chosen.or(diagnosis.conclusions.first().map(|worst| worst.view)).unwrap_or_else(first);
        Ok(Inquiry {
            case,
            options,
            diagnosis,
            #[cfg(feature = "diagnostics")]
            fixes,
            #[cfg(feature = "views")]
            workload,
            #[cfg(feature = "plan")]
            remedies,
            view,
        })
    }

    #[allow(unused_variables, reason = "a build without views draws only the guide")]
    fn open(&self) -> Opened<'a> {
        let (case, options, found) = (self.case, self.options, &self.diagnosis.conclusions);
        match self.view {
            // Its two models need no paste.
            #[cfg(feature = "ingestion")]
            View::Ingestion => figure::ingestion::open(&case.ingestion, &case.routing, options, found),
            #[cfg(feature = "views")]
            View::Plan if let Some(comparison) = self.workload.comparison() => {
                figure::advice::comparison::open(comparison)
            }
            #[cfg(feature = "views")]
            View::Plan if self.is_logs_tab() => {
                let queries = (!case.plan.log.is_empty()).then(|| figure::plan::open(&case.plan, options, found));
                figure::logs::open(&case.logs, queries.transpose()?, options, found)
            }
            #[cfg(feature = "plan")]
            View::Plan if !case.plan.is_empty() && !figure::plan::is_asked_in_vain(&case.plan, options) => {
                figure::plan::open(&case.plan, options, found)
            }
            #[cfg(feature = "routing")]
            View::Routing if case.has_input_for(View::Routing) => {
                figure::routing::open(&case.routing, options, self.is_doubted())
            }
            #[cfg(feature = "balance")]
            View::Balance if case.has_input_for(View::Balance) => {
                figure::balance::open(&case.balance, &case.routing, options, found)
            }
            view => figure::asking(Page::guide(view), (view == View::Plan && case.is_sql_alone()).then_some(SQL_ALONE)),
        }
    }

    #[cfg(feature = "views")]
    fn has_logs(&self) -> bool {
        !self.case.logs.is_empty() || !self.case.plan.log.is_empty()
    }

    #[cfg(feature = "views")]
    fn is_logs_tab(&self) -> bool {
        let is_asked = self.options.get(key::PLAN_QUERY) == Some(crate::plan::log::PAGE);
        self.view == View::Plan
            && (self.has_logs() || is_asked)
            && figure::plan::is_log_chosen(&self.case.plan, self.options, &self.diagnosis.conclusions)
    }

    /// Tells the page which of the Plan view's two tabs is open, and which have input.
    #[cfg(feature = "views")]
    fn tab_control(&self) -> Option<Control> {
        let tabs = [(View::Plan.key(), !self.case.plan.queries(self.options).is_empty()), (LOGS_TAB, self.has_logs())];
        let filled = tabs.into_iter().filter(|(_, has_input)| *has_input).map(|(tab, _)| figure::Choice::new(tab, tab));
        let open = if self.is_logs_tab() { LOGS_TAB } else { self.view.key() };
        let is_needed = self.options.flag(key::WORKBENCH) && (self.has_logs() || self.is_logs_tab());
        is_needed.then(|| Control::choice(key::VIEW, "Tab", open, filled.collect()))
    }

    /// Whether the verdict will be doubted, whatever the view makes of its own figures.
    #[cfg(feature = "routing")]
    fn is_doubted(&self) -> bool {
        self.diagnosis.case_gap().is_some()
            || self.diagnosis.conclusions.iter().any(|found| found.severity == crate::Severity::Error)
    }

    fn verdict(&self, view: &dyn figure::OpenView) -> Verdict {
        let told = if self.options.flag(key::OPEN_END) { Ending::Open } else { Ending::Whole };
        Verdict::derive(self.view, view.summary(), &self.diagnosis, self.case.endings[self.view as usize].max(told))
    }

    /// Advice or a fix that was asked for comes first; any other follows the pictures.
    #[cfg(feature = "plan")]
    fn add_fix(&self, page: &mut Page) {
        let asked = self.options.switch(key::FIX);
        #[allow(unused_mut, reason = "only advice can lead unasked")]
        let mut leads = asked == Some(true);
        #[allow(unused_mut, reason = "the core module only offers it")]
        let mut sections = Vec::from_iter(figure::fix::offer(self.diagnosis.conclusions.iter().chain(&self.remedies)));
        #[cfg(feature = "diagnostics")]
        if asked.unwrap_or_else(|| self.fixes.iter().any(crate::fix::Fix::has_config)) {
            sections = figure::fix::changes::sections(&self.fixes, self.options);
        }
        #[cfg(feature = "views")]
        if let Some(ranking) = self.workload.ranking().filter(|_| self.is_logs_tab()) {
            let is_worst = self.diagnosis.conclusions.first().is_some_and(|worst| worst.id == crate::advice::RULE.id);
            leads |= self.options.switch(key::ADVICE).unwrap_or(is_worst);
            sections.splice(..0, figure::advice::sections(ranking, &self.case.plan, self.options));
            page.controls
                .extend(self.case.plan.log.split(self.options).map(|_| figure::advice::comparison::toggle(false)));
        }
        let last = page.sections.iter().rposition(|section| !section.is_collapsed).filter(|_| !leads);
        let place = last.map_or(0, |last| last + 1);
        page.sections.splice(place..place, sections);
    }

    fn screen(self) -> Result<Screen, Error> {
        let opened = self.open()?;
        let Verdict { tone, text } = self.verdict(&*opened);
        let mut page = Page { verdict: text, tone: tone.into(), ..opened.page()? };
        if self.options.flag(key::WORKBENCH) {
            page.put_picture_first();
        }
        if self.diagnosis.conclusions.is_empty() && self.case.has_input_for(self.view) {
            let next = Some(self.case.next_steps(self.view)).filter(|section| !section.blocks.is_empty());
            let end = page.sections.iter().rposition(|section| !section.is_collapsed).map_or(0, |last| last + 1);
            page.sections.splice(end..end, next);
        }
        #[cfg(feature = "plan")]
        if self.view == View::Plan {
            self.add_fix(&mut page);
        }
        let corrections = self.diagnosis.guesses_in(self.view).flat_map(|guess| &guess.corrections);
        page.controls.splice(..0, corrections.map(|(label, action)| Control::correction(label, action.clone())));
        #[cfg(feature = "views")]
        page.controls.extend(super::release::control(&self.diagnosis.conclusions, self.options));
        #[cfg(feature = "views")]
        page.controls.extend(self.tab_control());
        Ok(Screen {
            pastes: self.case.pastes.clone(),
            views: self.case.views(),
            view: self.view,
            findings: diagnosis::findings(&self.diagnosis.conclusions),
            notes: note::texts(self.diagnosis.notes).collect(),
            page,
        })
    }

    #[allow(unused_mut, unused_variables, reason = "a build without views adds nothing")]
    fn report(&self) -> Result<Report, Error> {
        let (case, options) = (self.case, self.options);
        let mut report = Report {
            schema: SCHEMA,
            pastes: case.pastes.clone(),
            notes: note::texts(self.diagnosis.notes.clone()).map(|message| report::Note { message }).collect(),
            findings: diagnosis::findings(&self.diagnosis.conclusions),
            ..Report::default()
        };
        #[cfg(feature = "views")]
        let options = &match self.workload.comparison() {
            Some(_) => options.clone().with(key::COMPARE, false),
            None => options.clone(),
        };
        #[cfg(feature = "plan")]
        report.add_plans(&case.plan, options)?;
        #[cfg(feature = "routing")]
        report.add_routing(&case.routing, options)?;
        #[cfg(feature = "balance")]
        (report.balance = case.balance.tier_reports(&case.routing, options)?);
        #[cfg(feature = "ingestion")]
        (report.ingestion = case.ingestion.lag_report(&case.routing, options)?);
        Ok(report)
    }
}
