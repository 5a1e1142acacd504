//! A sheet that was copied from a web page without its line breaks, so that its comments swallow rules.

pub const CAUSE: &str = "this comment runs to the end of the line and swallows rules: the line breaks seem to have \
    been lost, as when a sheet is pasted from a web page";
pub const ADVICE: &str = "copy it again from the page's source, or start a new line after each comment";

const RULE_MARKS: [&str; 4] = [":-", "::", "role(", "init("];
/// A rule that was commented out on purpose is neither this long, nor behind a banner.
const LONG: usize = 300;
const BANNER: &str = "%%%%%%%%%%%%%%%%%%%%";

/// The place of the first comment that seems to have swallowed a rule.
pub fn swallowing_comment(text: &str) -> Option<usize> {
    find_comment(text, |comment: &str| {
        let first_rule = RULE_MARKS.iter().filter_map(|mark| comment.find(mark)).min();
        first_rule.is_some_and(|rule| comment.len() > LONG || comment[..rule].contains(BANNER))
    })
}

/// The place of the first comment in which other text comes before a sentence that starts with `start`.
pub fn comment_before(text: &str, start: &str) -> Option<usize> {
    find_comment(text, |comment: &str| {
        comment.contains(start) && !comment.trim_start_matches(['%', ' ', '\t']).starts_with(start)
    })
}

fn find_comment(text: &str, test: impl Fn(&str) -> bool) -> Option<usize> {
    let mut end = 0;
    text.split_inclusive('\n').find_map(|line| {
        end += line.len();
        let comment = &line[line.find('%')?..];
        test(comment).then_some(end - comment.len())
    })
}
