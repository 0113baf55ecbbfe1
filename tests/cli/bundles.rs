//! Folders, archives, and files that cannot be read beside ones that can.

use std::io::{Cursor, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use segscope::{Case, Options};
use serde_json::{Value, json};

use super::{HEALTHY, Run, empty_folder, json, printed, refusal, run, segscope, support};

type Files<'a> = [(&'a str, &'a [u8])];

const STATE: &[u8] = br#"{"OFFLINE": {"orders_0": {"Server_a_8098": "ONLINE", "Server_b_8098": "ONLINE"}}}"#;
const SCHEMA: &[u8] = br#"{"schemaName": "payroll", "dimensionFieldSpecs": []}"#;
const STATES: [(&str, &[u8]); 2] = [("ideal.json", STATE), ("external.json", STATE)];

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn tar(files: &Files) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

pub fn zip(files: &Files) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Writes the files into a new folder, and gives its path.
fn folder(name: &str, files: &Files) -> String {
    let root = empty_folder(name);
    for (name, bytes) in files {
        std::fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        std::fs::write(root.join(name), bytes).unwrap();
    }
    root.to_str().unwrap().to_owned()
}

/// The files as a folder and as each kind of archive.
fn bundles(name: &str, files: &Files) -> [String; 4] {
    let packed = [("a.tar", &tar(files)[..]), ("a.tar.gz", &gzip(&tar(files))), ("a.zip", &zip(files))];
    let archives = folder(&format!("{name}-packed"), &packed);
    [folder(name, files), format!("{archives}/a.tar"), format!("{archives}/a.tar.gz"), format!("{archives}/a.zip")]
}

fn names(report: &Value) -> Vec<&str> {
    report["pastes"].as_array().unwrap().iter().map(|paste| paste["name"].as_str().unwrap()).collect()
}

/// The report and the reasons of a run that read only some of its files.
fn partly_read(arguments: &[&str]) -> (Value, String) {
    let Run { status, out, errors } = run(&mut segscope(&[arguments, &["--json"]].concat()), "");
    assert_eq!(status, 2, "{arguments:?}");
    (serde_json::from_str(&out).unwrap(), errors)
}

fn added(archive: Vec<u8>) -> Result<Value, segscope::Error> {
    let mut case = Case::new();
    case.add("bundle", archive).map(|()| support::report(&case, &Options::new()))
}

#[test]
fn a_folder_and_its_archives_give_one_report_in_natural_order_without_junk() {
    let response = support::text(&format!("captures/{HEALTHY}"));
    let files: &Files = &[
        ("runs/run-10.json.gz", &gzip(response.as_bytes())),
        ("runs/run-2.json", response.as_bytes()),
        ("orders/ideal.json", STATE),
        ("orders/external.json", STATE),
        ("orders/._ideal.json", b"\0\x05\x16\x07"),
        ("__MACOSX/orders/x", b"junk"),
        (".git/config", b"junk"),
        (".DS_Store", b"junk"),
    ];
    let [first, others @ ..] = bundles("whole", files).map(|path| json(&[&path]));
    assert_eq!(names(&first), ["orders/external.json", "orders/ideal.json", "runs/run-2.json", "runs/run-10.json.gz"]);
    assert!(others.iter().all(|report| *report == first));
    assert_eq!(added(zip(files)).unwrap(), first);
}

#[test]
fn names_keep_only_the_folders_that_tell_them_apart() {
    let files: &Files = &[
        ("prod/x/ideal.json", STATE),
        ("prod/x/external.json", STATE),
        ("stage/x/ideal.json", STATE),
        ("private/deep/y/ideal.json", STATE),
        ("a.zip", &zip(&STATES[..1])),
        ("b.tar", &tar(&STATES[..1])),
    ];
    let root = folder("names", files);
    for (paths, expected) in [
        (["prod/x/ideal.json", "prod/x/external.json"], &["ideal.json", "external.json"][..]),
        (["prod/x/ideal.json", "stage/x/ideal.json"], &["prod/x/ideal.json", "stage/x/ideal.json"]),
        (["prod/x/ideal.json", "private/deep/y/ideal.json"], &["x/ideal.json", "y/ideal.json"]),
        (["prod", "stage"], &["prod/x/external.json", "prod/x/ideal.json", "stage/x/ideal.json"]),
        (["a.zip", "b.tar"], &["a/ideal.json", "b/ideal.json"]),
        (["a.zip", "prod/x/external.json"], &["ideal.json", "external.json"]),
    ] {
        let [first, second] = paths.map(|path| format!("{root}/{path}"));
        assert_eq!(names(&json(&[&first, &second])), expected);
    }
    let mut case = Case::new();
    for name in ["prod.zip", "stage.zip"] {
        case.add(name, zip(&STATES[..1])).unwrap();
    }
    assert_eq!(case.pastes()[1].name, "stage/ideal.json");
}

#[test]
fn an_archive_is_shared_as_its_members_without_result_rows() {
    let response = br#"{"resultTable": {"rows": [["Jane Roe"]]}, "exceptions": [], "numDocsScanned": 1}"#;
    let [.., archive] = bundles("shared", &[("payroll/run.json", response), ("payroll/ideal.json", STATE)]);
    let (pastes, _) = segscope::share::decode(&printed(&[&archive, "--link"])).unwrap();
    assert_eq!([&pastes[0].0, &pastes[1].0], ["payroll/ideal.json", "payroll/run.json"]);
    let shared = String::from_utf8_lossy(&pastes[1].1);
    assert!(shared.contains("numDocsScanned") && !shared.contains("Jane"), "{shared}");
    let anonymised = json(&[&archive, "--anonymise"]);
    assert_eq!(names(&anonymised).len(), 2);
    assert!(!anonymised.to_string().contains("payroll"));
}

#[test]
fn an_unknown_file_leaves_the_report_on_the_rest_but_no_good_verdict() {
    let response = support::text(&format!("captures/{HEALTHY}"));
    assert_eq!(json(&[HEALTHY])["verdict"]["tone"], "good");
    let missing = br#"{"code": 404, "error": "Table not found"}"#;
    let files: &Files = &[("a.json", SCHEMA), ("b.json", missing), ("run.json", response.as_bytes())];
    let paths = bundles("unknown", files);
    let loose: Vec<String> = files.iter().map(|(name, _)| format!("{}/{name}", paths[0])).collect();
    let each = paths.iter().map(|path| vec![path.as_str()]);
    for arguments in each.chain([loose.iter().map(String::as_str).collect()]) {
        let (report, reasons) = partly_read(&arguments);
        assert_eq!((names(&report), &report["verdict"]["tone"]), (vec!["run.json"], &json!("neutral")));
        let notes = report["notes"].to_string();
        assert!(notes.contains("`a.json` was not read") && !notes.contains(&paths[0]), "{notes}");
        for cause in ["the key `schemaName`", "Pinot's error 404"] {
            assert!(notes.contains(cause) && reasons.contains(cause), "{notes} {reasons}");
        }
    }
    let (gated, _) = partly_read(&[&paths[0], "--fail-on", "error", "--anonymise"]);
    assert_eq!(gated["findings"][0]["id"], "paste-not-read");
    assert!(!gated.to_string().contains("schemaName"));
    assert_eq!(added(tar(files)).unwrap()["verdict"]["tone"], "neutral");
    for flags in [&["--link"][..], &["--link", "--anonymise"]] {
        let link = run(segscope(&[&paths[0]]).args(flags), "").out;
        assert_eq!(json(&[link.trim()])["verdict"]["tone"], "neutral", "{flags:?}");
    }
}

#[test]
fn when_nothing_is_read_every_reason_is_given_and_no_report() {
    let reasons = refusal(&[&folder("nothing", &[("a.json", SCHEMA), ("b.txt", b"hello")])], "");
    assert!(reasons.contains("a.json: line 1") && reasons.contains("b.txt: line 1"), "{reasons}");
    assert!(refusal(&[&folder("empty", &[(".DS_Store", b"x")])], "").contains("no file in it"));
    assert!(added(zip(&[("a.json", SCHEMA)])).unwrap_err().to_string().starts_with("bundle/a.json: line 1"));
}

#[test]
fn what_cannot_be_unpacked_is_named_with_its_cause() {
    let changed = |mut bytes: Vec<u8>, change: fn(&mut [u8])| {
        change(&mut bytes);
        bytes
    };
    let encrypted = changed(zip(&STATES), |bytes| {
        bytes[memchr::memmem::find(bytes, b"PK\x01\x02").unwrap() + 8] |= 1;
        bytes[6] |= 1;
    });
    for (archive, cause) in [
        (tar(&[STATES[0], ("inner.zip", &zip(&STATES))]), "`inner.zip` was not read: an archive inside"),
        (zip(&[STATES[0], ("inner.tgz", &gzip(&tar(&STATES)))]), "`inner.tgz` was not read: an archive inside"),
        (encrypted, "`ideal.json` was not read: it is encrypted"),
        (tar(&STATES)[..1024].to_vec(), "files may be missing"),
        (tar(&STATES)[..1560].to_vec(), "`external.json` was not read: it is cut off"),
        (changed(gzip(&tar(&STATES)), |bytes| bytes[bytes.len() - 6] ^= 1), "cut off or damaged"),
        ([tar(&STATES), tar(&STATES)].concat(), "files may be missing"),
    ] {
        let report = added(archive).unwrap();
        assert!(report["notes"].to_string().contains(cause), "{cause}: {}", report["notes"]);
        assert_ne!(report["verdict"]["tone"], "good");
    }
    assert!(added(zip(&STATES)[..150].to_vec()).unwrap_err().message.contains("zip is cut off"));
    let workbook = zip(&[("[Content_Types].xml", b"<Types/>"), ("xl/workbook.xml", b"<workbook/>")]);
    assert!(added(workbook).unwrap_err().to_string().contains("Excel workbook\nSave a sheet as CSV"));
}

#[test]
fn no_cut_or_changed_byte_of_an_archive_panics() {
    for archive in [zip(&STATES), gzip(&tar(&STATES))] {
        for at in 0..archive.len() {
            let is_doubted = |report: Value| report["notes"].to_string().contains("not read");
            assert!(added(archive[..at].to_vec()).map_or(true, is_doubted), "cut at {at}");
            let mut changed = archive.clone();
            changed[at] ^= 0xFF;
            let _ = added(changed);
        }
    }
}

#[test]
fn the_limit_is_on_all_members_together() {
    let mut header = tar::Header::new_gnu();
    header.set_path("huge.log").unwrap();
    header.set_size(5 << 30);
    header.set_cksum();
    let large = gzip(&vec![b' '; 1 << 20]).repeat(600);
    for bomb in [gzip(header.as_bytes()), zip(&[("a.gz", &large), ("b.gz", &large)])] {
        assert!(added(bomb).unwrap_err().message.contains("larger than 1 GiB"));
    }
    let names: Vec<String> = (0..10_001).map(|number| number.to_string()).collect();
    let many: Vec<(&str, &[u8])> = names.iter().map(|name| (name.as_str(), &b""[..])).collect();
    assert!(added(tar(&many)).unwrap_err().message.contains("more than 10,000 files"));
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_is_named_and_not_followed() {
    let root = folder("loop", &STATES);
    for (target, link) in [(".", "again"), ("itself", "itself")] {
        std::os::unix::fs::symlink(target, Path::new(&root).join(link)).unwrap();
    }
    let (report, reasons) = partly_read(&["routing", &root]);
    assert_eq!(names(&report), ["external.json", "ideal.json"]);
    assert!(reasons.contains("again: it is a link back") && reasons.contains("itself: cannot be read"), "{reasons}");
}

#[test]
fn a_zip_member_that_another_of_its_name_hides_is_missed() {
    let mut packed = zip(&[STATES[0], STATES[1], ("external.jsoX", STATE)]);
    while let Some(at) = packed.windows(4).position(|bytes| bytes == b"jsoX") {
        packed[at + 3] = b'n';
    }
    let (report, errors) = partly_read(&[&format!("{}/a.zip", folder("one-name", &[("a.zip", &packed)]))]);
    assert!(errors.contains("several members have one name") && report["verdict"]["tone"] != "good", "{errors}");
}
