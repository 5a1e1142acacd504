//! Moves as people and their scripts write them: letters, words or arrows, with any punctuation between them.

use super::moves::no_move;
use super::run_length::expand;
use crate::diagnostic::Error;
use crate::limits::{PLAN_STEPS, PLAN_TOO_LONG};
use crate::sokoban::Step;
use crate::watch;

/// The steps of a plan that was written as directions.
pub struct Directions {
    pub steps: Vec<Step>,
    /// They are all LURD letters, whose case tells a push from a move.
    pub have_case: bool,
}

/// The words for directions, each with its LURD letter.
const WORDS: [(&str, char); 8] = [
    ("up", 'u'),
    ("right", 'r'),
    ("down", 'd'),
    ("left", 'l'),
    ("north", 'u'),
    ("east", 'r'),
    ("south", 'd'),
    ("west", 'l'),
];
const ARROWS: [(&str, char); 4] = [("↑⬆⇧▲^", 'u'), ("→➡⇨▶>", 'r'), ("↓⬇⇩▼", 'd'), ("←⬅⇦◀<", 'l')];
/// Words that add nothing to a direction, as in `push left` and `Action.LEFT`. A longer one comes before its prefix.
const FILLERS: [&str; 13] = [
    "move",
    "push",
    "go",
    "walk",
    "step",
    "then",
    "and",
    "is",
    "actions",
    "action",
    "directions",
    "direction",
    "times",
];
const PUNCTUATION: &str = ",;:.|/-_[]{}'\"`‘’“”\u{fe0f}";

/// A byte offset and what is wrong there.
type Mistake = (usize, String);

pub fn read_directions(name: &str, text: &str) -> Result<Directions, Error> {
    let mut reader = DirectionReader { text, rest: text, ..DirectionReader::default() };
    reader.read().map_err(|(offset, message)| Error::new(name, message).at_offset(text, offset))
}

#[derive(Default)]
struct DirectionReader<'a> {
    text: &'a str,
    rest: &'a str,
    /// Run-length LURD, each sign with its offset.
    signs: Vec<(usize, char)>,
    open_groups: usize,
    last_count: Option<&'a str>,
    has_lurd_letters: bool,
    has_compass_letters: bool,
    has_words_or_arrows: bool,
}

impl<'a> DirectionReader<'a> {
    fn read(&mut self) -> Result<Directions, Mistake> {
        // In `up → left` the arrow is no step. In `↑ → v` it is one.
        let has_names = self.text.split(|sign: char| !sign.is_alphabetic()).any(names_a_direction);
        let other_arrow = self.text.find(|sign| arrow(sign).is_some_and(|letter| letter != 'r'));
        if let Some(offset) = other_arrow.filter(|_| has_names) {
            let message = "this may be an arrow or a bracket; write all steps as arrows, or none";
            return Err((offset, message.into()));
        }
        while let Some(sign) = self.rest.chars().next() {
            watch::tick();
            let offset = self.text.len() - self.rest.len();
            if self.signs.len() > 2 * PLAN_STEPS {
                return Err((offset, PLAN_TOO_LONG.into()));
            } else if sign.is_ascii_digit() {
                self.number(offset)?;
            } else if let Some(times) = self.repetition() {
                self.repeat_last(offset, times)?;
            } else if sign.is_alphabetic() {
                self.word(offset)?;
            } else if !(has_names && ["->", "=>", "→", ">"].iter().any(|arrow| self.eat(arrow))) {
                self.sign(offset, sign)?;
            }
        }
        let letters = expand(self.signs.iter().copied(), PLAN_STEPS)
            .map_err(|(offset, flaw)| (offset, flaw.message(PLAN_TOO_LONG).to_owned()))?;
        Ok(Directions {
            steps: letters.into_iter().filter_map(Step::of_letter).collect(),
            have_case: !self.has_compass_letters && !self.has_words_or_arrows,
        })
    }

    fn sign(&mut self, offset: usize, sign: char) -> Result<(), Mistake> {
        if self.eat("->") {
            // Between arrows it separates them. With nothing else, it might as well be one.
            let message = "`->` goes between steps; for a step east write `right` or `>`";
            return if self.signs.is_empty() { Err((offset, message.into())) } else { Ok(()) };
        }
        self.rest = &self.rest[sign.len_utf8()..];
        let letter = arrow(sign);
        match sign {
            _ if letter.is_some() => self.has_words_or_arrows = true,
            '(' => self.open_groups += 1,
            ')' => self.open_groups = self.open_groups.saturating_sub(1),
            _ if sign.is_whitespace() || PUNCTUATION.contains(sign) => return Ok(()),
            _ => return Err((offset, no_move(sign))),
        }
        self.signs.push((offset, letter.unwrap_or(sign)));
        Ok(())
    }

    /// The number of a step, as in `2. left`, or a count, as in `2 left` and `2 x left`.
    fn number(&mut self, offset: usize) -> Result<(), Mistake> {
        let digits = self.take_while(|sign| sign.is_ascii_digit());
        if self.eat(".") || self.eat(":") || self.open_groups == 0 && self.eat(")") {
            return Ok(());
        }
        self.take_while(|sign| sign == ' ');
        _ = ["x", "*", "×"].iter().any(|times| self.eat(times));
        self.take_while(|sign| sign == ' ');
        if !self.rest.starts_with(|sign: char| sign.is_alphabetic() || sign == '(' || arrow(sign).is_some()) {
            return Err((offset, "a number is no direction, and a count goes before its step".into()));
        }
        let follows_one = self.last_count.replace(digits) == Some("1");
        let is_marked = || self.text[offset + 1..].trim_start().starts_with(['x', '*', '×']);
        if follows_one && digits == "2" && !is_marked() && matches!(self.signs.first(), Some((_, '1'))) {
            let message = "this may be a count or the number of a step; write `2 x left` or `2. left`";
            return Err((offset, message.into()));
        }
        self.signs.extend(digits.chars().map(|digit| (offset, digit)));
        Ok(())
    }

    /// Reads the `x3` of `left x3`.
    fn repetition(&mut self) -> Option<&'a str> {
        let after = self.rest.strip_prefix(['x', '*', '×'])?.trim_start_matches(' ');
        self.rest = Some(after).filter(|after| after.starts_with(|sign: char| sign.is_ascii_digit()))?;
        Some(self.take_while(|sign| sign.is_ascii_digit()))
    }

    fn repeat_last(&mut self, offset: usize, times: &str) -> Result<(), Mistake> {
        let step = self.signs.pop().filter(|last| last.1.is_alphabetic());
        let is_counted = self.signs.last().is_some_and(|last| last.1.is_ascii_digit());
        let step = step.filter(|_| !is_counted).ok_or((offset, "this count repeats nothing".to_owned()))?;
        self.signs.extend(times.chars().map(|digit| (offset, digit)));
        self.signs.push(step);
        Ok(())
    }

    fn word(&mut self, offset: usize) -> Result<(), Mistake> {
        let word = self.take_while(char::is_alphabetic);
        let down_arrows = || word.chars().all(|sign| sign == 'v').then(|| "d".repeat(word.len()));
        if let Some(letters) = letters_of_words(word).or_else(down_arrows) {
            self.has_words_or_arrows |= !letters.is_empty();
            self.signs.extend(letters.chars().map(|letter| (offset, letter)));
            return Ok(());
        }
        let is_compass = word.chars().all(|sign| compass_step(sign).is_some());
        let step_of = if is_compass { compass_step } else { Step::of_letter };
        self.has_compass_letters |= is_compass;
        self.has_lurd_letters |= !is_compass;
        for (index, sign) in word.char_indices().take(PLAN_STEPS + 1) {
            let step = step_of(sign).ok_or_else(|| unknown(word, offset, index, sign))?;
            self.signs.push((offset + index, step.letter()));
        }
        if self.has_compass_letters && self.has_lurd_letters {
            let message = "the letters are partly l, u, r, d and partly n, e, s, w; use one kind";
            return Err((offset, message.into()));
        }
        Ok(())
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, accepts: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|sign| !accepts(sign)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }
}

fn names_a_direction(word: &str) -> bool {
    let is_letters = word.chars().all(|sign| Step::of_letter(sign).or(compass_step(sign)).is_some());
    !word.is_empty() && is_letters || letters_of_words(word).is_some_and(|letters| !letters.is_empty())
}

/// The LURD letters for a word that is made of directions and fillers, as `Left` and `pushLeft` are.
fn letters_of_words(mut word: &str) -> Option<String> {
    let mut letters = String::new();
    while !word.is_empty() {
        let begins = |known: &str| word.get(..known.len()).is_some_and(|it| it.eq_ignore_ascii_case(known));
        let direction = WORDS.into_iter().find(|(known, _)| begins(known));
        let known =
            direction.map(|(known, _)| known).or_else(|| FILLERS.into_iter().find(|it| begins(it)))?;
        letters.extend(direction.map(|(_, letter)| letter));
        word = &word[known.len()..];
    }
    Some(letters)
}

fn arrow(sign: char) -> Option<char> {
    ARROWS.into_iter().find(|(signs, _)| signs.contains(sign)).map(|(_, letter)| letter)
}

fn compass_step(sign: char) -> Option<Step> {
    let index = "nesw".find(sign.to_ascii_lowercase())?;
    Step::of_letter("urdl".chars().nth(index)?)
}

/// Blames a letter in what is mostly LURD, and else the whole word.
fn unknown(word: &str, offset: usize, index: usize, sign: char) -> Mistake {
    let letters = word.chars().filter(|&sign| Step::of_letter(sign).is_some()).count();
    if 2 * letters > word.chars().count() {
        return (offset + index, no_move(sign));
    }
    (offset, format!("`{word:.40}` is no move: write LURD, or up, down, left and right, or compass points"))
}
