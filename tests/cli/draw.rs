//! `sitcalc draw`.

use resvg::tiny_skia::Pixmap;

use super::*;

const FIRST: &str = "levels/first.xsb";
const PLAN: &str = "rRRuullDldRRluurrdDldR";

fn picture(name: &str, arguments: &[&str]) -> Result<Vec<u8>, String> {
    let folder = scratch(&[(name, "an older picture")]);
    let path = folder.path().join(name);
    let run = sitcalc(&[&["draw", "--output", path.to_str().unwrap()], arguments].concat());
    let bytes = std::fs::read(path).unwrap();
    assert_eq!(run.code == 0, bytes != b"an older picture", "{}", run.err);
    if run.code == 0 { Ok(bytes) } else { Err(run.err) }
}

fn svg(arguments: &[&str]) -> String {
    String::from_utf8(picture("a.svg", arguments).unwrap()).unwrap()
}

#[test]
fn each_frame_of_a_gif_is_the_position_after_its_step() {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let file = picture("a.GIF", &[FIRST, PLAN]).unwrap();
    let decoder = options.read_info(&file[..]).unwrap();
    let width = usize::from(decoder.width());
    let mut shown = vec![0; 4 * width * usize::from(decoder.height())];
    let frames = Vec::from_iter(decoder.into_iter().map(Result::unwrap));
    assert_eq!(frames.len(), PLAN.len() + 1);
    for (length, frame) in frames.iter().enumerate() {
        for (row, y) in frame.buffer.chunks(4 * usize::from(frame.width)).zip(usize::from(frame.top)..) {
            shown[4 * (y * width + usize::from(frame.left))..][..row.len()].copy_from_slice(row);
        }
        if length % 7 == 1 {
            let still = picture("a.png", &[FIRST, &PLAN[..length], "--view", "end"]).unwrap();
            let still = Pixmap::decode_png(&still).unwrap();
            assert!(
                still.data().iter().zip(&shown).all(|(one, other)| one.abs_diff(*other) < 40),
                "{length}"
            );
        }
    }
}

#[test]
fn an_animated_svg_shows_each_thing_while_its_fluent_holds() {
    let folder = scratch(&[("a.xsb", "######\n#@$ .#\n######")]);
    let animation = svg(&[folder.path().join("a.xsb").to_str().unwrap(), "RRl"]);
    let after_title = animation.split("<title>agent(loc2-1)").nth(1).unwrap();
    let schedule = after_title.split("values=").nth(1).unwrap();
    let expected = "'hidden;visible;hidden;visible' keyTimes='0;0.4285714;0.5000000;0.5714286' dur='2.8s'";
    assert!(schedule.starts_with(expected), "{schedule}");
}

#[test]
fn a_strip_has_the_end_of_each_run_of_pushes() {
    let strip = svg(&[FIRST, PLAN, "--view", "strip"]);
    let captions = strip.split("aria-label='").skip(1).map(|rest| rest.split('\'').next().unwrap());
    assert_eq!(Vec::from_iter(captions), ["Start", "Step 3", "Step 8", "Step 12", "Step 19", "Step 22"]);
}

#[test]
fn names_and_dead_squares_are_shown_and_text_stays_text() {
    assert!(svg(&["domains/exercise.pl"]).contains("aria-label='A'"));
    let level = "connected(p, q, east). connected(q, r, east). agent(p, s0).
        crate(crate_a, q, s0). target(crate_a, r). crate(crate_b, r, s0). target(crate_b, q).";
    let folder = scratch(&[("a.pl", level)]);
    assert!(svg(&[folder.path().join("a.pl").to_str().unwrap()]).contains("A: crate_a"));
    assert!(svg(&[FIRST, "--dead-squares"]).contains("#b3261e") && !svg(&[FIRST]).contains("#b3261e"));
    let theory = project_file("domains/course/named.pl").replace("(a, ", "('<script>', ");
    let folder = scratch(&[("t.pl", &theory), ("domain.pl", &project_file("domains/course/domain.pl"))]);
    let odd = svg(&[folder.path().join("t.pl").to_str().unwrap()]);
    assert!(odd.contains("&lt;script&gt;") && !odd.contains("<script>"), "{odd}");
}

#[test]
fn what_cannot_be_drawn_is_refused_and_the_old_file_stays() {
    let long = "rl".repeat(5_001);
    for (name, arguments, words) in [
        ("a.jpg", &[FIRST][..], "must end in .svg, .png or .gif"),
        ("a.gif", &[FIRST, "rrrr"], "step 4"),
        ("a.gif", &[FIRST, &long], "at most 10000 are animated; draw a strip"),
        ("a.png", &[FIRST, "r", "--view", "animation"], "a PNG cannot be animated"),
        ("a.svg", &["domains/towers.pl"], "the map is no grid"),
    ] {
        let message = picture(name, arguments).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
    assert!(picture("a.png", &[FIRST, &long]).is_ok());
}
