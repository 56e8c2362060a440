"""The log for messages about single records, of which a command shows only the first few."""

import logging

record_log = logging.getLogger("amrtool.records")
