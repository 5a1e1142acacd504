//! What the binary carries for the workbench: the page, and the example files.

/// Each file's name, and its text.
macro_rules! embedded {
    ($($folder:literal: [$($name:literal),* $(,)?]),* $(,)?) => {
        &[$($(($name, include_str!(concat!($folder, "/", $name)))),*),*]
    };
}

#[cfg(feature = "server")]
pub const PAGE: &[(&str, &str)] = embedded!("page": [
    "api.js", "backend.js", "cells.js", "dom.js", "icon.svg", "index.html", "jobs.js", "main.js", "notice.js", "words.js",
    "axioms/findings.js", "axioms/golog.js", "axioms/query.js", "axioms/reading.js", "axioms/twin.js", "axioms/view.js",
    "backends/server.js", "backends/unreachable.js",
    "files/backup.js", "files/chooser.js", "files/discards.js", "files/disk.js", "files/editor.js",
    "files/hashes.js", "files/local.js", "files/names.js", "files/pane.js", "files/remarks.js", "files/shelf.js",
    "files/storage.js", "files/transfer.js", "files/undo.js",
    "games/grid.js", "games/match.js", "games/pieces.js", "games/pointing.js", "games/saved.js",
    "games/table.js", "games/variants.js", "games/view.js",
    "levels/designer.js", "levels/drawing.js", "levels/gallery.js", "levels/plans.js",
    "levels/progress.js", "levels/solver.js", "levels/view.js",
    "links/fragment.js", "links/sharing.js",
    "stage/attempts.js", "stage/offers.js", "stage/pictures.js",
    "stage/board.js", "stage/inspector.js", "stage/scene.js", "stage/stage.js", "stage/timeline.js",
    "stage/walker.js",
    "style/boards.css", "style/editor.css", "style/page.css", "style/views.css",
]);

pub const EXAMPLES: &[(&str, &str)] = embedded!(
    "../../levels": ["warehouse.sok", "first.xsb", "lettered.txt"],
    "../../domains": [
        "starter.pl", "first-attempt.pl", "exercise.pl", "exercise-any-target.pl", "exercise-keys.pl",
        "sokoban.pl", "jugs.pl", "towers.pl",
    ],
    "../../domains/golog": ["courier.pl"],
    "../../domains/logic": ["starter.fol", "exercise.tex"],
    "../../domains/games": [
        "tictactoe.hrf", "tictactoe-solo.hrf", "connect-four.hrf", "tictactoe.zrf", "gomoku.zrf", "solitaire.zrf",
    ],
);

#[cfg(feature = "server")]
pub fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    }
}
