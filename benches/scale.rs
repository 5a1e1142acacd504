//! How the cost of each job grows: `cargo bench`. Each line is one job at two sizes, ten times apart.

use std::hint::black_box;
use std::time::Instant;

use sitcalc::{Optimize, Outcome, SolveOptions};

const LEVEL: &str = include_str!("../levels/first.xsb");
const ROOM: &str = "######\n# @$.#\n######";

fn main() {
    let room = sitcalc::parse("room.xsb", ROOM).expect("the room is a level").remove(0);
    let verify = |plan: &str| assert!(sitcalc::verify(&room, plan).is_ok_and(|verdict| verdict.is_valid()));
    compare("steps of LURD verified", 100_000, |steps| "lr".repeat(steps / 2) + "R", verify);
    let term = |steps: usize| {
        let pacing = "do(move(loc1-1,loc2-1),do(move(loc2-1,loc1-1),".repeat(steps / 2);
        format!("do(push(loc2-1,east),{pacing}s0{}", ")".repeat(steps + 1))
    };
    compare("steps of a do term verified", 100_000, term, verify);
    let collection = |levels: usize| format!("{LEVEL}\n").repeat(levels);
    compare("levels read", 50_000, collection, |text| _ = black_box(sitcalc::parse("many.xsb", text)));
    compare("levels solved", 1_000, collection, |text| solve_all(text, Optimize::Moves));
    compare("crates delivered", 200, rows_of_crates, |text| solve_all(text, Optimize::None));
}

/// Rows of 200 crates, each two pushes from its target.
fn rows_of_crates(crates: usize) -> String {
    let row = |sign: &str| format!("# {} #\n", sign.repeat(200));
    let (wall, rows) = ("#".repeat(204), [" ", "$", " ", "."].map(row).concat().repeat(crates / 200));
    format!("{wall}\n{}{wall}\n", rows.replacen(' ', "@", 1))
}

fn solve_all(text: &str, optimize: Optimize) {
    let mut options = SolveOptions::default();
    options.optimize = optimize;
    for puzzle in sitcalc::parse("many.xsb", text).expect("the collection is well formed") {
        assert!(matches!(sitcalc::solve(&puzzle, &options).outcome, Outcome::Solved(_)));
    }
}

fn compare(name: &str, size: usize, input: impl Fn(usize) -> String, job: impl Fn(&str)) {
    let [small, large] = [size, 10 * size].map(|size| {
        let input = input(size);
        let time = |_| {
            let began = Instant::now();
            job(&input);
            began.elapsed().as_secs_f64()
        };
        (0..3).map(time).fold(f64::INFINITY, f64::min)
    });
    println!(
        "{name:28} {size:7} in {small:.3} s, {:7} in {large:.3} s: {:.1} times",
        10 * size,
        large / small
    );
}
