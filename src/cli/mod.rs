//! The command line: arguments and files in, a report and an exit status out.
//!
//! A subcommand only turns its arguments into a `Request`. The output flags are shared by all of them.

#[cfg(feature = "views")]
mod advise;
#[cfg(feature = "balance")]
mod balance;
mod collect;
mod files;
#[cfg(feature = "diagnostics")]
mod fix;
mod folder;
#[cfg(feature = "ingestion")]
mod ingestion;
mod input;
mod output;
mod overwriting;
#[cfg(feature = "routing")]
mod routing;
pub mod terminal;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueHint};

use crate::figure::export::text::inert;
use crate::note::NoteKind;
use crate::options::key;
use crate::{Case, Error, Options, Severity, View};
use input::Input;
use output::Output;

const AFTER_HELP: &str = "Exit status: 0 analysed, 1 a finding reached --fail-on, 2 unreadable input or wrong usage.";

/// Runs the program on its arguments.
pub fn run() -> ExitCode {
    #[allow(unused_mut, reason = "only `fix` has an output of its own")]
    let Cli { command, files, analysis, mut output } = match Cli::try_parse_from(arguments()) {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() => return refuse(&error.render().to_string()),
        Err(help) => help.exit(),
    };
    #[allow(unused_mut, reason = "only `diff` has two sides")]
    let mut later_side = None;
    let request = match command {
        None => Request { inputs: Input::files(files), options: Options::new() },
        #[cfg(feature = "plan")]
        Some(Command::Diff { before, after, before_files, after_files }) => {
            let side = |one: Option<PathBuf>, several| Input::files(one.map_or(several, |path| vec![path]));
            later_side = Some(side(after, after_files));
            Request { inputs: side(before, before_files), options: Options::open(View::Plan).with(key::COMPARE, true) }
        }
        #[cfg(feature = "diagnostics")]
        Some(Command::Fix(arguments)) => {
            output.is_fix = true;
            arguments.request()
        }
        #[cfg(feature = "views")]
        Some(Command::Advise(arguments)) => {
            output.is_fix = true;
            arguments.request()
        }
        #[cfg(feature = "routing")]
        Some(Command::Routing(arguments)) => arguments.request(),
        #[cfg(feature = "ingestion")]
        Some(Command::Retry(arguments)) => arguments.request(),
        #[cfg(feature = "ingestion")]
        Some(Command::Schedule(arguments)) => arguments.request(),
        #[cfg(feature = "balance")]
        Some(Command::Balance(arguments)) => arguments.request(),
        Some(Command::Collect(arguments)) => return exit(output::print(arguments.script().as_bytes()).map(|()| false)),
        Some(Command::Completions { shell }) => return exit(completions(shell)),
    };
    exit(answer(request, later_side, &analysis, &output))
}

/// Joins `--link` to an address that follows it. A file that follows it stays a file.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = Vec::new();
    for argument in std::env::args_os() {
        let address = argument.to_str().filter(|text| text.contains("://") && !crate::share::is_link(text));
        match (arguments.last_mut().filter(|last| *last == "--link"), address) {
            (Some(flag), Some(address)) => flag.push(format!("={address}")),
            _ => arguments.push(argument),
        }
    }
    arguments
}

/// Paste what an Apache Pinot or Druid cluster told you and see what it means.
#[derive(Parser)]
#[command(name = "segscope", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Files of any kind, folders, archives or share links, read as one case; `-` or no file reads standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::AnyPath)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    analysis: Analysis,
    #[command(flatten)]
    output: Output,
}

#[derive(Subcommand)]
enum Command {
    /// Rank the changes that would save most time in a query log, and print their script
    #[cfg(feature = "views")]
    Advise(advise::Arguments),
    /// Judge Druid's tiers, place a segment or simulate the balancer
    #[cfg(feature = "balance")]
    Balance(balance::Arguments),
    /// Print a read-only shell script that fetches what the views need into one bundle
    Collect(collect::Arguments),
    /// Compare two plans, runs or query logs
    #[cfg(feature = "plan")]
    Diff {
        /// The plan, run or log before the change, or a folder with its EXPLAIN, run, SQL and table config
        #[arg(required_unless_present = "before_files", conflicts_with_all = ["before_files", "after_files"])]
        before: Option<PathBuf>,
        /// The same after it
        #[arg(required_unless_present = "after_files")]
        after: Option<PathBuf>,
        /// Several files from before the change, in place of BEFORE
        #[arg(long = "before", value_name = "FILE", num_args = 1.., requires = "after_files")]
        before_files: Vec<PathBuf>,
        /// Several files from after it, in place of AFTER
        #[arg(long = "after", value_name = "FILE", num_args = 1.., requires = "before_files")]
        after_files: Vec<PathBuf>,
    },
    /// Combine the findings' changes to each table into a diff and one script
    #[cfg(feature = "diagnostics")]
    Fix(fix::Arguments),
    /// Show who serves a Pinot table's segments, and which servers may be stopped
    #[cfg(feature = "routing")]
    Routing(Box<routing::Arguments>),
    /// Model whether an outage of the stream takes a Pinot replica offline
    #[cfg(feature = "ingestion")]
    Retry(ingestion::Retry),
    /// Model which partition starves on a shared worker, and when the backlog is gone
    #[cfg(feature = "ingestion")]
    Schedule(ingestion::Schedule),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// What to read, and the options that a subcommand's own flags stand for.
struct Request {
    inputs: Vec<Input>,
    options: Options,
}

#[derive(Args)]
#[command(next_help_heading = "Analysis")]
struct Analysis {
    /// Show every plan variant, raw fields and longer tables
    #[arg(short, long, global = true)]
    verbose: bool,
    /// Add up broker responses, such as a table's two halves
    #[arg(long, global = true)]
    merge: bool,
    /// The time between two snapshots of consumer lag that have no clock
    #[arg(long, global = true, value_name = "SECONDS")]
    interval: Option<f64>,
    /// The release of Pinot or Druid to write advice for, such as 1.5.1; without it, what the input reveals
    #[arg(long, global = true, value_name = "RELEASE", value_parser = release)]
    release: Option<String>,
    /// Replace names and literals by aliases and drop the rest, in whatever is printed or written
    #[arg(long, global = true, alias = "anonymize")]
    anonymise: bool,
    /// Show only this view
    #[arg(long, global = true, value_parser = [&View::ALL.map(View::key)[..], &[crate::view::LOGS_TAB]].concat())]
    view: Option<String>,
    /// Set any option, such as a tab or a what-if; repeat a key to give a list
    #[arg(long, global = true, value_name = "KEY=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// Exit with status 1 if a finding is this severe or worse
    #[arg(long, global = true, value_name = "SEVERITY", value_parser = severity())]
    fail_on: Option<Severity>,
}

fn setting(argument: &str) -> Result<(String, String), &'static str> {
    let (key, value) = argument.split_once('=').filter(|(key, _)| !key.is_empty()).ok_or("expected KEY=VALUE")?;
    Ok((key.to_owned(), value.to_owned()))
}

fn release(argument: &str) -> Result<String, &'static str> {
    let is_known = argument.split(',').all(|word| crate::release::Releases::parse(word.trim()).is_some());
    is_known.then(|| argument.to_owned()).ok_or("expected a release such as 1.5.1")
}

fn severity() -> impl TypedValueParser<Value = Severity> {
    PossibleValuesParser::new(["warning", "error"])
        .map(|word| if word == "error" { Severity::Error } else { Severity::Warning })
}

impl Analysis {
    fn options(&self) -> Options {
        let mut options = Options::new();
        for (key, _) in &self.set {
            let values = self.set.iter().filter(|(other, _)| other == key).map(|(_, value)| value);
            options = options.with_list(key, values);
        }
        for (key, _) in [(key::VERBOSE, self.verbose), (key::MERGE, self.merge), (key::ANONYMISE, self.anonymise)]
            .iter()
            .filter(|(_, is_on)| *is_on)
        {
            options = options.with(key, true);
        }
        options = self.interval.iter().fold(options, |options, seconds| options.with(key::INTERVAL, seconds));
        options = self.release.iter().fold(options, |options, release| options.with(key::RELEASE, release));
        options = self.fail_on.iter().fold(options, |options, gate| options.with(key::FAIL_ON, gate.key()));
        self.view.iter().fold(options, |options, view| options.with(key::VIEW, view))
    }
}

/// Reads the inputs, writes the output, and tells whether a finding reached `--fail-on`.
fn answer(
    request: Request,
    later_side: Option<Vec<Input>>,
    analysis: &Analysis,
    output: &Output,
) -> Result<bool, Error> {
    output.check(&Vec::from_iter(request.inputs.iter().chain(later_side.iter().flatten()).map(Input::path)))?;
    let given = analysis.options();
    let mut case = match (output.needs_pastes(), given.wants_aliases()) {
        (true, _) => Case::keeping_copies(),
        (false, true) => Case::keeping_pastes(),
        (false, false) => Case::new(),
    };
    let mut options = Options::new();
    for input in request.inputs {
        input.add_to(&mut case, &mut options)?;
    }
    if let Some(inputs) = later_side {
        // One argument may be many pastes.
        let sides = Options::new().with(key::COMPARE_SPLIT, case.pastes().len());
        inputs.into_iter().try_for_each(|input| input.add_to(&mut case, &mut options))?;
        // A link brings its own choice of what to show.
        options.apply(&sides.with(key::COMPARE_BEFORE, "").with(key::COMPARE_AFTER, "").with(key::PLAN_QUERY, ""));
    }
    if case.credentials > 0 {
        say(&format!("segscope: masked {}", crate::format::plural(case.credentials, "credential")));
    }
    options.apply(&request.options);
    options.apply(&given);
    let has_refusals = case.refusals().len() > 0;
    if has_refusals {
        options = options.with(key::UNREAD, true);
    }
    let worst = match has_refusals && case.pastes().is_empty() {
        true => Ok(None),
        false => require_input(&case, &request.options).and_then(|()| output.write(&case, &options)),
    };
    // Files that were not read decide the status, whatever the rest gave. Only the last reason brings its hint.
    let mut reasons: Vec<&Error> = case.refusals().chain(worst.as_ref().err()).collect();
    if let Some(last) = reasons.pop() {
        for reason in reasons {
            refuse(&format!("segscope: {}", inert(&Error { hint: None, ..reason.clone() }.to_string())));
        }
        return Err(last.clone());
    }
    let worst = worst?;
    for problem in case.notes(&options)?.iter().filter(|note| note.kind == NoteKind::BadOption) {
        say(&format!("segscope: {}", inert(&problem.text)));
    }
    Ok(worst.zip(crate::correlate::gate::of(&given)).is_some_and(|(worst, gate)| worst <= gate))
}

/// `routing` and `balance` must not pass as a gate when they had nothing to check.
fn require_input(case: &Case, options: &Options) -> Result<(), Error> {
    match options.get(key::VIEW).and_then(View::from_key) {
        Some(view @ (View::Routing | View::Balance)) if !case.has_input_for(view) => {
            let guide = crate::guide::of(view);
            let hint = format!("{}\n{}\nOr by hand:\n{}", guide.inputs, guide.commands[0].1, guide.by_hand()[0].1);
            Err(Error::new(format!("the input holds nothing for `{}`", view.key())).with_hint(hint))
        }
        #[cfg(feature = "views")]
        _ if options.flag(key::ADVICE) && case.plan.log.is_empty() => Err(Error::new("the input holds no query log")
            .with_hint(
                "`advise` reads a Pinot broker's log or Druid's request log. For one query's plan, use `segscope fix`.",
            )),
        _ => Ok(()),
    }
}

/// Refuses an empty name, which is usually an unset shell variable and would read as "nothing is affected".
#[cfg(feature = "routing")]
fn name() -> clap::builder::NonEmptyStringValueParser {
    clap::builder::NonEmptyStringValueParser::new()
}

fn completions(shell: clap_complete::Shell) -> Result<bool, Error> {
    // The generator panics on a closed pipe, so it is given a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "segscope", &mut script);
    output::print(&script).map(|()| false)
}

fn exit(outcome: Result<bool, Error>) -> ExitCode {
    match outcome {
        Ok(is_failing) => ExitCode::from(u8::from(is_failing)),
        Err(error) => {
            let reason = Error { hint: None, ..error.clone() }.to_string();
            refuse(&format!("segscope: {}\n{}", inert(&reason), error.hint.unwrap_or_default()))
        }
    }
}

fn refuse(reason: &str) -> ExitCode {
    say(reason);
    ExitCode::from(2)
}

/// A message may repeat an argument, such as an address with a password.
fn say(message: &str) {
    // There is nowhere left to report that standard error is closed.
    let _ = crate::secrets::mask(message).text.lines().try_for_each(|line| writeln!(io::stderr(), "{}", inert(line)));
}
