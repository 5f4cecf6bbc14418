//! Reads a request's body within limits of size and time. Uploads go to the disk as they arrive.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use http_body_util::{BodyExt, Limited};
use hyper::StatusCode;
use hyper::body::{Body, Incoming};
use jiff::Timestamp;
use multer::{Constraints, Multipart, SizeLimit};
use tempfile::TempDir;
use tokio::time::timeout;

use super::Request;
use super::request::Fields;

/// The longest pause of a sender, and the longest time for a whole upload.
pub const MAX_SILENCE: Duration = Duration::from_secs(15);
const MAX_UPLOAD_TIME: Duration = Duration::from_secs(600);
/// The limit on a form, and on the text fields of an upload together.
const MAX_FORM_BYTES: usize = 1 << 20;
const MAX_PARTS: usize = 500;
/// Room for the lines between an upload's parts.
const OVERHEAD_BYTES: u64 = 256 << 10;

type Refused = (StatusCode, String);

/// Gives the request its fields and files. Returns the folder that has the files.
pub async fn read(
    body: &mut Incoming,
    request: &mut Request,
    uploads: Option<&(PathBuf, u64)>,
) -> Result<Option<TempDir>, Refused> {
    let mut folder = None;
    let fields = match uploads {
        None => read_form(body).await?,
        Some((within, megabytes)) => {
            let own = folder.insert(tempfile::tempdir_in(within).map_err(not_stored)?);
            timeout(MAX_UPLOAD_TIME, read_upload(body, request, own.path(), *megabytes))
                .await
                .map_err(|_| stalled())??
        }
    };
    request.fields.splice(0..0, fields);
    request.arrived = Timestamp::now();
    Ok(folder)
}

/// A sender who is cut off while still sending would never read the refusal.
pub async fn discard(mut body: Incoming) {
    let _ = timeout(MAX_SILENCE, async { while let Some(Ok(_)) = body.frame().await {} }).await;
}

async fn read_form(body: &mut Incoming) -> Result<Fields, Refused> {
    let whole = timeout(MAX_SILENCE, Limited::new(body, MAX_FORM_BYTES).collect())
        .await
        .map_err(|_| stalled())?;
    let bytes = whole.map_err(|_| too_much_text())?.to_bytes();
    Ok(form_urlencoded::parse(&bytes).into_owned().collect())
}

async fn read_upload(
    body: &mut Incoming,
    request: &mut Request,
    folder: &Path,
    megabytes: u64,
) -> Result<Fields, Refused> {
    let limit = (megabytes << 20) + OVERHEAD_BYTES;
    let refused = |error| match error {
        multer::Error::StreamSizeExceeded { .. } => (
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("This was not handed in, because it is larger than {megabytes} MB."),
        ),
        _ => (
            StatusCode::BAD_REQUEST,
            "This was not handed in, because the upload is incomplete or damaged. Try again."
                .to_owned(),
        ),
    };
    if body.size_hint().lower() > limit {
        return Err(refused(multer::Error::StreamSizeExceeded { limit }));
    }
    let boundary = multer::parse_boundary(request.header("content-type").unwrap_or_default())
        .map_err(refused)?;
    let constraints = Constraints::new().size_limit(SizeLimit::new().whole_stream(limit));
    let mut parts = Multipart::with_constraints(body.into_data_stream(), boundary, constraints);
    let (mut fields, mut text_bytes) = (Fields::new(), 0);
    for number in 0..=MAX_PARTS {
        let Some(mut part) = timeout(MAX_SILENCE, parts.next_field())
            .await
            .map_err(|_| stalled())?
            .map_err(refused)?
        else {
            return Ok(fields);
        };
        let (path, mut text) = (folder.join(number.to_string()), Vec::new());
        // A browser sends a part with an empty name if no file was chosen.
        let name = part.file_name().filter(|name| !name.is_empty()).map(str::to_owned);
        let mut file =
            name.as_ref().map(|_| File::create(&path)).transpose().map_err(not_stored)?;
        while let Some(bytes) =
            timeout(MAX_SILENCE, part.chunk()).await.map_err(|_| stalled())?.map_err(refused)?
        {
            match &mut file {
                Some(file) => file.write_all(&bytes).map_err(not_stored)?,
                None if text_bytes + text.len() + bytes.len() > MAX_FORM_BYTES => {
                    return Err(too_much_text());
                }
                None => text.extend(bytes),
            }
        }
        text_bytes += text.len();
        match name {
            Some(name) => request.files.push((name, path)),
            None => fields.push((
                part.name().unwrap_or_default().to_owned(),
                String::from_utf8_lossy(&text).into_owned(),
            )),
        }
    }
    Err((
        StatusCode::PAYLOAD_TOO_LARGE,
        format!(
            "This was not handed in, because it has more than {MAX_PARTS} files. Hand in a zip."
        ),
    ))
}

fn stalled() -> Refused {
    (StatusCode::REQUEST_TIMEOUT, "Nothing was saved, because the upload stopped before its end. Check your connection, and try again.".to_owned())
}

fn too_much_text() -> Refused {
    (
        StatusCode::PAYLOAD_TOO_LARGE,
        format!(
            "Nothing was saved, because the text is larger than {} MB or did not arrive whole.",
            MAX_FORM_BYTES >> 20
        ),
    )
}

fn not_stored(error: std::io::Error) -> Refused {
    not_saved(&error.into())
}

/// What to tell someone whose request failed through a fault of the server.
pub fn not_saved(error: &anyhow::Error) -> Refused {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<std::io::Error>());
    match causes.any(|it| matches!(it.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)) {
        true => (StatusCode::INSUFFICIENT_STORAGE, "Nothing was saved, because the server's disk is full. Keep your work, tell staff, and try again later.".to_owned()),
        false => (StatusCode::INTERNAL_SERVER_ERROR, "The server could not do this, and nothing was saved. Tell staff, who can find the cause in its log.".to_owned()),
    }
}
