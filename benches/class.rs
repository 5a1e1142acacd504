//! How fast a class is marked: `cargo bench --bench class -- [SUBMISSIONS…]`.
//! Each submission has four tasks, and about half of its files have one of some common mistakes.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// The task's file and the right answer, its reference and hidden instances, and the mistakes as edits of that answer.
struct Task {
    file: &'static str,
    answer: &'static [&'static str],
    reference: &'static str,
    instances: &'static [&'static str],
    mistakes: &'static [[&'static str; 2]],
}

const TASKS: [Task; 4] = [
    Task {
        file: "sokoban.pl",
        answer: &["domains/class/submissions/right/sokoban.pl"],
        reference: "sokoban",
        instances: &["domains/class/hidden/store.pl"],
        mistakes: &[
            ["not(crate(_, Beyond, S))", "true"],
            [", not(A = push(X, _))", ""],
            ["(Y, X, north)", "(X, Y, north)"],
        ],
    },
    Task {
        file: "own-words.pl",
        answer: &["tests/styles/stored-empty.pl"],
        reference: "sokoban",
        instances: &[],
        mistakes: &[
            ["box(_, Mid, S), empty(To, S)", "box(_, Mid, S)"],
            ["A = push(P, _, _);\n    empty", "empty"],
        ],
    },
    Task {
        file: "keys.pl",
        answer: &["domains/course/keys-domain.pl", "domains/course/keys.pl"],
        reference: "domains/course/keys.pl",
        instances: &[],
        mistakes: &[
            ["    has_key(C, S),\n", ""],
            ["not(crate(_, Beyond, S))", "true"],
            ["key(C, X, S).\n\n%", "key(C, _, S).\n\n%"],
        ],
    },
    Task {
        file: "ferry.pl",
        answer: &["domains/class/submissions/right/ferry.pl"],
        reference: "domains/class/ferry.pl",
        instances: &["domains/class/hidden/islands.pl"],
        mistakes: &[[", \\+ aboard(_, S)", ""], [", A \\= board(Car)", ""]],
    },
];

fn main() {
    let sizes: Vec<usize> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    println!("submissions  seconds  peak MB  passed every task");
    for size in if sizes.is_empty() { vec![200, 2000] } else { sizes } {
        let folder = tempfile::tempdir().expect("there is a folder for temporary files");
        let submissions = write_class(folder.path(), size);
        let began = Instant::now();
        let mut command = Command::new(env!("CARGO_BIN_EXE_sitcalc"));
        command
            .current_dir(folder.path())
            .args(["grade", "scheme.toml", "--output", "marks"])
            .args(submissions);
        let mut child =
            command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("sitcalc is built");
        let mut peak = 0;
        while child.try_wait().expect("it is our child").is_none() {
            peak = peak_kilobytes(child.id()).unwrap_or(peak);
            std::thread::sleep(Duration::from_millis(10));
        }
        let seconds = began.elapsed().as_secs_f64();
        let gradebook =
            fs::read_to_string(folder.path().join("marks/gradebook.csv")).expect("the class was marked");
        let passed = gradebook.lines().filter(|row| row.ends_with(",40,40,,")).count();
        println!("{size:11}  {seconds:7.1}  {:7}  {passed:17}", peak / 1024);
    }
}

/// Writes the scheme too, and returns the names of the submissions.
fn write_class(folder: &Path, size: usize) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let write = |path: &Path, text: &str| fs::write(folder.join(path), text).expect("the folder is writable");
    let whole = |path: &&str| if *path == "sokoban" { path.into() } else { root.join(path) };
    let entry = |Task { file, reference, instances, .. }: &Task| {
        let instances = Vec::from_iter(instances.iter().map(whole));
        format!(
            "[[task]]\nname = {file:?}\nfile = {file:?}\nreference = {:?}\ninstances = {instances:?}\npoints = 10\npartial_credit = true\n",
            whole(reference)
        )
    };
    write(Path::new("scheme.toml"), &TASKS.iter().map(entry).collect::<String>());
    let mut random = fastrand::Rng::with_seed(1);
    let names: Vec<String> = (1..=size).map(|number| format!("s{number}")).collect();
    for name in &names {
        fs::create_dir(folder.join(name)).expect("the folder is writable");
        for task in &TASKS {
            let read =
                |path: &&str| fs::read_to_string(root.join(path)).expect("it is one of the project's files");
            let mut text =
                task.answer.iter().map(read).collect::<String>().replace(":- ['keys-domain.pl'].", "");
            if let Some([right, wrong]) = random.choice(task.mistakes).filter(|_| random.bool()) {
                assert!(text.contains(right), "{right}");
                text = text.replacen(right, wrong, 1);
            }
            write(&Path::new(name).join(task.file), &text);
        }
    }
    names
}

/// None where the system does not say.
fn peak_kilobytes(process: u32) -> Option<usize> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok())
}
