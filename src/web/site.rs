//! `cargo site`: builds the workbench as a folder of static files.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode};
use std::{env, fs, io};

use serde::Deserialize;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");
const TARGET: &str = "wasm32-unknown-unknown";

/// A WebAssembly module, which is built with the profile `site-NAME`.
struct Module {
    name: &'static str,
    features: &'static str,
}

const CORE: Module = Module { name: "core", features: "workbench" };
const HEAVY: Module = Module { name: "heavy", features: "workbench,pictures" };
const MODULES: [Module; 2] = [CORE, HEAVY];

/// What `cargo metadata` prints, as far as it is needed.
#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    manifest_path: PathBuf,
}

const COMPILER_FLAGS: [&str; 4] = [
    "-Ctarget-feature=+simd128",
    // 32 MB, since the stack cannot grow.
    "-Clink-arg=-zstack-size=33554432",
    // 2 GB, which is the quota of a search.
    "-Clink-arg=--max-memory=2147483648",
    "-Clink-arg=--compress-relocations",
];

/// The parts of the page's source that the static workbench does not need.
const LEFT_OUT: [&str; 2] = ["answers.d.ts", "server.js"];
const BACK_END: &str = "export * from \"./backends/browser.js\";\n";
const CHARSET: &str = "<meta charset=\"utf-8\" />";
/// A static host sends no headers for the page, so it states its own policy. The back end has a script of its own, so
/// that its module loads while the rest of the page does.
const HEAD: &str = r#"
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'" />
    <meta name="referrer" content="no-referrer" />
    <script type="module" src="backend.js"></script>"#;

fn main() -> ExitCode {
    match build() {
        Ok(site) => {
            println!("{}", site.display());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Gives the folder. An earlier one is replaced only when the new one is whole.
fn build() -> Result<PathBuf, Box<dyn Error>> {
    let output =
        env::var_os("CARGO_TARGET_DIR").map_or_else(|| Path::new(CRATE).join("target"), PathBuf::from);
    let compilers: Vec<Child> = MODULES.iter().map(|it| it.compile(&output)).collect::<io::Result<_>>()?;
    let statuses = compilers.into_iter().map(|mut it| it.wait()).collect::<io::Result<Vec<_>>>()?;
    if !statuses.iter().all(|status| status.success()) {
        return Err(format!(
            "a module was not built; if the target is missing, run `rustup target add {TARGET}`"
        )
        .into());
    }

    let draft = tempfile::tempdir_in(&output)?;
    let folder = draft.path().join("site");
    copy_page(&Path::new(CRATE).join("src/web/page"), &folder)?;
    fs::write(folder.join("licences.txt"), licences()?)?;
    fs::write(folder.join("backend.js"), BACK_END)?;
    let page = fs::read_to_string(folder.join("index.html"))?;
    let (before, after) = page.split_once(CHARSET).ok_or("index.html names no charset")?;
    fs::write(folder.join("index.html"), [before, CHARSET, HEAD, after].concat())?;
    for module in &MODULES {
        fs::copy(module.built_file(&output), folder.join(module.name).with_extension("wasm"))?;
    }

    let site = output.join("site");
    if site.exists() {
        fs::rename(&site, draft.path().join("earlier"))?;
    }
    fs::rename(folder, &site)?;
    Ok(site)
}

impl Module {
    fn profile(&self) -> String {
        format!("site-{}", self.name)
    }

    /// Each has a folder of its own, so that Cargo lets both compile at once.
    fn compile(&self, output: &Path) -> io::Result<Child> {
        // The messages of panics name source files, and must not publish the name of the user's home.
        let home = env::home_dir().map(|home| format!("--remap-path-prefix={}=~", home.display()));
        let flags: Vec<&str> = COMPILER_FLAGS.into_iter().chain(home.as_deref()).collect();
        Command::new(env!("CARGO"))
            .args(["rustc", "--locked", "--lib", "--crate-type", "cdylib", "--target", TARGET])
            .args(["--no-default-features", "--features", self.features, "--profile", &self.profile()])
            .arg("--manifest-path")
            .arg(Path::new(CRATE).join("Cargo.toml"))
            .arg("--target-dir")
            .arg(output.join(self.profile()))
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
            .spawn()
    }

    fn built_file(&self, output: &Path) -> PathBuf {
        output.join(self.profile()).join(TARGET).join(self.profile()).join("sitcalc.wasm")
    }
}

fn copy_page(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let copy = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_page(&entry.path(), &copy)?;
        } else if !LEFT_OUT.iter().any(|name| entry.file_name() == *name) {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

/// The licences of all that the modules are compiled from, since whoever hosts them has to pass those on.
fn licences() -> Result<String, Box<dyn Error>> {
    let ask_cargo = |question: &[&str]| {
        let mut command = Command::new(env!("CARGO"));
        command.args(question).args(["--locked", "--no-default-features", "--features", HEAVY.features]);
        command.current_dir(CRATE).output().map(|output| output.stdout)
    };
    let tree = String::from_utf8(ask_cargo(&[
        "tree", "--target", TARGET, "--edges", "normal", "--prefix", "none",
    ])?)?;
    let metadata: Metadata = serde_json::from_slice(&ask_cargo(&[
        "metadata",
        "--format-version",
        "1",
        "--filter-platform",
        TARGET,
    ])?)?;
    let mut text = String::new();
    for Package { name, version, license, manifest_path } in metadata.packages {
        if !tree.lines().any(|line| line.split(' ').take(2).eq([&name, &format!("v{version}")])) {
            continue;
        }
        text += &format!("===== {name} {version}: {} =====\n\n", license.unwrap_or_default());
        for file in licence_files(manifest_path.parent().ok_or("a package has no folder")?)? {
            text += &fs::read_to_string(file)?;
            text.push('\n');
        }
    }
    Ok(text)
}

/// A font has its licence beside it, under `assets`.
fn licence_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        if path.is_file() && ["LICEN", "COPY", "NOTICE"].iter().any(|start| name.starts_with(start)) {
            files.push(path);
        } else if path.is_dir() && (name == "ASSETS" || folder.ends_with("assets")) {
            files.extend(licence_files(&path)?);
        }
    }
    files.sort();
    Ok(files)
}
