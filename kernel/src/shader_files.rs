//! The `render` and `import` commands.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use shaderbook::cells::{self, GlslCells, Run};
use shaderbook::shadertoy::{self, Project};

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    cells::size(text).ok_or("give a width and a height, as in 640x360")
}

fn setting(text: &str) -> Result<String, &'static str> {
    text.contains('=')
        .then(|| text.into())
        .ok_or("give a name and a value, as in tint=1,0.5,0 or iChannel0=photo.jpg")
}

#[derive(Args)]
struct Source {
    /// The picture's size [default: 400x400, or 640x360 for a JSON file].
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// A folder with Shadertoy's stock pictures under their own file names. Without it they get stand-ins.
    #[arg(long, value_name = "DIR")]
    media: Option<PathBuf>,
    /// Which shader to take from a JSON file that has several.
    #[arg(long)]
    id: Option<String>,
}

#[derive(Args)]
pub struct Import {
    /// The JSON of Shadertoy's API or of its export button.
    file: PathBuf,
    /// The notebook to write.
    #[arg(short, long, value_name = "NOTEBOOK.ipynb")]
    output: PathBuf,
    #[command(flatten)]
    source: Source,
    /// The frame of the Image tab's still.
    #[arg(long, value_name = "N")]
    frame: Option<u32>,
    /// Replace the notebook if it is there already.
    #[arg(long)]
    force: bool,
}

impl Import {
    pub fn run(&self) -> Result<()> {
        let Source { size, media, id } = &self.source;
        let (id, media, frame, overwrites) = (id.as_deref(), media.as_deref(), self.frame, self.force);
        let options = shadertoy::Import { id, size: *size, frame, media, overwrites };
        shadertoy::import(&self.file, &self.output, &options)?
            .iter()
            .for_each(|note| eprintln!("Note: {note}"));
        println!("Saved {}.", self.output.display());
        Ok(())
    }
}

#[derive(Args)]
pub struct Render {
    /// A fragment shader, such as a .glsl or a .frag, or a Shadertoy .json.
    file: PathBuf,
    /// A .png, an .apng, a .gif, an .mp4, a .webm, or a live .html page.
    #[arg(short, long, value_name = "OUT", required_unless_present = "check")]
    output: Option<PathBuf>,
    #[command(flatten)]
    source: Source,
    /// The moment of the still, or the start of a run.
    #[arg(long, value_name = "SECONDS")]
    time: Option<f64>,
    /// The same, as a frame. There are 60 in a second.
    #[arg(long, value_name = "N", conflicts_with = "time")]
    frame: Option<u32>,
    /// How many frames a run has. With this, --seconds or --fps, a .png is animated.
    #[arg(long, value_name = "N")]
    frames: Option<u32>,
    /// How long a run lasts [default: 3].
    #[arg(long, conflicts_with = "frames")]
    seconds: Option<f64>,
    /// A run's frames a second [default: 30].
    #[arg(long)]
    fps: Option<f64>,
    /// A uniform's numbers, as in tint=1,0.5,0.
    #[arg(long, value_name = "NAME=NUMBERS", value_parser = setting)]
    uniform: Vec<String>,
    /// What a sampler reads, as in iChannel0=photo.jpg,nearest.
    #[arg(long, value_name = "NAME=SOURCE", value_parser = setting)]
    channel: Vec<String>,
    /// Fail unless the still matches this picture. SHADERBOOK_UPDATE=1 writes it.
    #[arg(long, value_name = "REFERENCE.png")]
    check: Option<PathBuf>,
    /// How far a pixel may be from the reference's, out of 255.
    #[arg(long, value_name = "N", requires = "check", default_value_t = cells::TOLERANCE)]
    levels: f64,
    /// How many pixels may be further.
    #[arg(long, value_name = "N", requires = "check", default_value_t = 0)]
    pixels: u32,
}

impl Render {
    /// The options as a cell's first line would have them.
    fn words(&self) -> Vec<String> {
        let size = self.source.size.map(|[width, height]| format!("{width}x{height}"));
        let moment =
            self.time.map(|time| format!("time={time}")).or(self.frame.map(|frame| format!("frame={frame}")));
        size.into_iter().chain(moment).chain(self.uniform.iter().chain(&self.channel).cloned()).collect()
    }

    pub fn run(&self) -> Result<()> {
        let (Source { size, media, id }, tell) = (&self.source, cells::tell_user);
        let mut playback =
            if self.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
                Project::read(&self.file, id.as_deref(), *size, media.as_deref())?
                    .playback(&self.words(), &tell)?
            } else {
                ensure!(id.is_none(), "--id is for a .json file");
                GlslCells::open(&self.file, &self.words(), &tell)?
            };
        // The output is written even if the check fails, to be looked at.
        let compare =
            |path| cells::compare(playback.png(&tell)?, path, [self.levels, self.pixels.into()], None);
        let verdict = self.check.as_deref().map(compare);
        if let Some(path) = &self.output {
            let run = Run { frames: self.frames.map(f64::from), seconds: self.seconds, fps: self.fps };
            println!("{}", playback.save(path, run, &tell)?);
        }
        verdict.transpose()?.iter().for_each(|verdict| println!("{verdict}"));
        Ok(())
    }
}
