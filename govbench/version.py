"""The release's number. It is here, and not only in package metadata, because the actions run from source."""

VERSION = "0.1.0"
