//! Text recognition, by the `tesseract` program.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};

use platform::timing::OCR_DIAGNOSIS_LIMIT;
use platform::{Code, Error, Picture, Rect, Result, StopToken, TextLine};

/// Tesseract expects print resolution, and misses much of a screen's text at its own size.
const ZOOM: u32 = 2;

/// The lines of text in a picture, with their places in its pixels.
pub fn recognize(picture: &Picture, stop: &StopToken) -> Result<Vec<TextLine>> {
    let mut child = Command::new("tesseract")
        .args(["stdin", "stdout", "--psm", "11", "tsv"])
        .env("OMP_THREAD_LIMIT", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .map_err(failed)?;
    let table = exchange(&mut child, &enlarged_ppm(picture), stop);
    let status = child.wait().map_err(failed)?;
    let table = table?.map_err(failed)?;
    if !status.success() {
        return Err(failed(io::Error::other(status.to_string())));
    }
    Ok(lines(&table))
}

/// Checks for `doctor` that tesseract works. It runs on a blank picture, which also shows that the
/// language data is there.
pub fn diagnose() -> Result<String> {
    let blank = Picture { width: 16, height: 16, bgrx: vec![u8::MAX; 16 * 16 * 4] };
    recognize(&blank, &StopToken::after(OCR_DIAGNOSIS_LIMIT)).map(|_| "tesseract runs".to_owned())
}

fn failed(error: io::Error) -> Error {
    let message = match error.kind() {
        io::ErrorKind::NotFound => "The program tesseract is not installed.".to_owned(),
        _ => format!("tesseract failed: {error}."),
    };
    Error::new(Code::OcrUnavailable, message)
}

/// Feeds the child and reads its answer, or kills it when the call ends first.
fn exchange(child: &mut Child, image: &[u8], stop: &StopToken) -> Result<io::Result<String>> {
    let pipes = child.stdin.take().zip(child.stdout.take());
    let (sender, answer) = std::sync::mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let talk = || {
                let (mut input, mut output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
                input.write_all(image)?;
                drop(input);
                let mut table = String::new();
                output.read_to_string(&mut table).map(|_| table)
            };
            let _ = sender.send(talk());
            stop.notifier().notify();
        });
        stop.wait_for(|| answer.try_recv().ok()).inspect_err(|_| drop(child.kill()))
    })
}

fn enlarged_ppm(picture: &Picture) -> Vec<u8> {
    let header = format!("P6 {} {} 255\n", picture.width * ZOOM, picture.height * ZOOM);
    let mut image = header.into_bytes();
    for row in picture.bgrx.chunks_exact(picture.width.max(1) as usize * 4) {
        let pixels = row.chunks_exact(4).flat_map(|bgr| [[bgr[2], bgr[1], bgr[0]]; ZOOM as usize]);
        image.extend(pixels.flatten().collect::<Vec<_>>().repeat(ZOOM as usize));
    }
    image
}

/// In the table, a row of level 4 starts a line, and rows of level 5 are its words.
fn lines(table: &str) -> Vec<TextLine> {
    let mut lines: Vec<TextLine> = Vec::new();
    for row in table.lines() {
        match row.split('\t').collect::<Vec<_>>()[..] {
            ["4", .., x, y, width, height, _, _] => {
                let [x, y, width, height] =
                    [x, y, width, height].map(|value| value.parse().unwrap_or(0) / ZOOM as i32);
                let area = Rect::new(x, y, width, height);
                lines.push(TextLine { text: String::new(), confidence: 1.0, area });
            }
            ["5", .., percent, word] if !word.trim().is_empty() => {
                let Some(line) = lines.last_mut() else { continue };
                line.text = format!("{} {word}", line.text).trim().to_owned();
                line.confidence = line.confidence.min(percent.parse().unwrap_or(0.0) / 100.0);
            }
            _ => {}
        }
    }
    lines.retain(|line| !line.text.is_empty());
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_join_into_lines_in_the_pictures_own_pixels() {
        let table = "4\t1\t1\t1\t1\t0\t20\t40\t200\t30\t-1\t\n\
                     5\t1\t1\t1\t1\t1\t20\t40\t90\t30\t96.0\tSave\n\
                     5\t1\t1\t1\t1\t2\t120\t40\t100\t30\t50.0\tAs\n\
                     4\t1\t2\t1\t1\t0\t0\t0\t9\t9\t-1\t\n";
        let lines = lines(table);
        assert_eq!(lines.len(), 1);
        assert_eq!((lines[0].text.as_str(), lines[0].confidence), ("Save As", 0.5));
        assert_eq!(lines[0].area, Rect::new(10, 20, 100, 15));
    }
}
