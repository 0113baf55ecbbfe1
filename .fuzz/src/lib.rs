//! What both targets do with a case. Refusals are fine; panics and hangs are not.

mod mutate;

use fastrand::Rng;
pub use mutate::mutate;
use segscope::cli::terminal;
use segscope::figure::{Block, Control, Input, Screen, TableQuery, export};
use segscope::share::{self, Paste};
use segscope::{Case, Options, View};

/// Parts the pastes of one input, since most findings need several.
pub const SEPARATOR: u8 = 0x1E;

const MOST_PASTES: usize = 6;
const CLICKS: usize = 3;
const MOST_RUNS: u32 = 20;
const MOST_ROWS: usize = 100;

/// The first line of a paste is its name, if that ends in a colon.
pub fn pastes(bytes: &[u8]) -> Vec<Paste> {
    let paste = |bytes: &[u8]| match bytes.windows(2).take(20).position(|pair| pair == b":\n") {
        Some(end) => (String::from_utf8_lossy(&bytes[..end]).into_owned(), bytes[end + 2..].to_vec()),
        None => ("paste".to_owned(), bytes.to_vec()),
    };
    bytes.splitn(MOST_PASTES, |byte| *byte == SEPARATOR).map(paste).collect()
}

/// Reads and reports, clicks through each view, exports what it arrives at, and shares the case.
///
/// Doing everything for each input would leave time for few, so the input's hash chooses.
pub fn exercise(mut pastes: Vec<Paste>, options: &Options) {
    let mut random = Rng::with_seed(segscope::keys::hash((&pastes, Vec::from_iter(options.iter()))));
    let (mut case, options) = (Case::new(), &brief(options.clone()));
    pastes.retain(|(name, bytes)| case.add(name, &bytes[..]).is_ok());
    match case.report(options) {
        Ok(report) => serde_json::to_writer(std::io::sink(), &report).expect("a report is JSON"),
        Err(error) => assert!(*options != Options::new(), "without options there is no wrong option: {error}"),
    }
    let is_shown = |view: &View| case.has_input_for(*view) || options.get("view") == Some(view.key());
    for view in View::ALL.into_iter().filter(is_shown) {
        click_through(&case, options.clone().with("view", view.key()), &mut random);
    }
    match random.u8(..8) {
        0 | 1 => drop(share::anonymise(&pastes, options)),
        2 => drop(share::encode(&pastes, options).map(|link| share::decode(&link))),
        _ => {}
    }
}

fn click_through(case: &Case, mut options: Options, random: &mut Rng) {
    let Ok(mut screen) = case.screen(&options) else { return };
    for click in 0..random.usize(..=CLICKS) {
        let tab = screen.page.tabs.as_ref().filter(|_| click == 0).map(|tabs| work(tabs, random));
        let actions = tab.map_or_else(|| actions(&screen, random), |tab| vec![tab]);
        let Some(action) = random.choice(actions) else { break };
        options.apply(&action);
        options = brief(options);
        let Ok(next) = case.screen(&options) else { break };
        screen = next;
    }
    write(&screen, random);
}

/// A strategy that never settles runs for some seconds by design, which instrumented code turns into minutes.
fn brief(options: Options) -> Options {
    let is_short = options.number::<u32>("runs").is_ok_and(|runs| runs.is_some_and(|runs| runs <= MOST_RUNS));
    if options.get("strategy").is_none() || is_short { options } else { options.with("runs", MOST_RUNS) }
}

/// One action for each thing on the screen that has some.
fn actions(screen: &Screen, random: &mut Rng) -> Vec<Options> {
    let mut actions = Vec::from_iter(random.choice(&screen.findings).map(|finding| finding.focus.clone()));
    actions.extend(screen.page.controls.iter().map(|control| work(control, random)));
    for block in screen.page.blocks() {
        let mut any = Vec::new();
        match block {
            Block::Controls(controls) => actions.extend(controls.iter().map(|control| work(control, random))),
            Block::Download(download) => actions.push(Options::new().with("download", &download.file_name)),
            Block::Bars(bars) => any.extend(bars.bars.iter().map(|bar| bar.action.clone())),
            Block::Lanes(lanes) => {
                any.extend(lanes.lanes.iter().flat_map(|lane| &lane.spans).map(|it| it.action.clone()))
            }
            Block::Table(table) => {
                let row = table.row(random.usize(..table.len.max(1)));
                any.extend(row.cells.into_iter().map(|cell| cell.action).chain([row.action]));
            }
            Block::Heatmap(heatmap) => {
                let [row, column] = [&heatmap.rows, &heatmap.columns].map(|all| random.usize(..all.len().max(1)));
                let headings = heatmap.rows.get(row).into_iter().chain(heatmap.columns.get(column));
                any.extend(headings.map(|heading| heading.action.clone()).chain([heatmap.pick_action(row, column)]));
                any.push(drag(&heatmap.brush, &heatmap.edges, random));
            }
            Block::Chart(chart) => {
                let xs = Vec::from_iter(chart.series.iter().flat_map(|series| &series.points).map(|(x, _)| *x));
                any.push(drag(&chart.brush, &xs, random));
            }
            _ => {}
        }
        actions.extend(random.choice(Vec::from_iter(any.into_iter().flatten())));
    }
    actions
}

fn work(control: &Control, random: &mut Rng) -> Options {
    control.action(&match &control.input {
        Input::Toggle => (control.value != "true").to_string(),
        Input::Choice(choices) => random.choice(choices).map(|choice| choice.value.clone()).unwrap_or_default(),
        Input::Slider { min, max, step, .. } => [*min, *max, min + step][random.usize(..3)].to_string(),
        Input::Text { placeholder } => placeholder.clone(),
        Input::Button => String::new(),
    })
}

fn drag(key: &Option<String>, xs: &[f64], random: &mut Rng) -> Option<Options> {
    let (from, to) = (random.choice(xs)?, random.choice(xs)?);
    Some(Options::new().with(key.as_ref()?, format!("{}..{}", from.min(*to), from.max(*to))))
}

fn write(screen: &Screen, random: &mut Rng) {
    let screens = std::slice::from_ref(screen);
    match (random.u8(..8), random.choice(Vec::from_iter(screen.page.blocks()))) {
        (0, _) => drop(terminal::draw(screens, random.usize(..200), random.bool())),
        (1, _) => drop(export::html(screens)),
        (2, _) => drop(export::markdown(screen)),
        (3 | 4, Some(block)) => drop(export::svg(block, random.bool())),
        (5, Some(block)) => block.table().into_iter().for_each(|table| {
            let query = TableQuery { sort: Some((random.usize(..4), random.bool())), ..TableQuery::default() };
            let rows = if table.len <= MOST_ROWS { table.select(&query) } else { Vec::from_iter(0..MOST_ROWS) };
            export::csv(&table, &rows);
        }),
        _ => {}
    }
}
