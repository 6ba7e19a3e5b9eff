"""Whether the visitors are this machine's owner, or guests. When in doubt they are guests."""

import os
from threading import Event

import streamlit as st
from streamlit import config, net_util

from enc2dec.ui.serving.addresses import is_loopback, own_addresses, student_urls
from enc2dec.ui.serving.caps import CAPS, MIB

GUESTS_VARIABLE = "ENC2DEC_GUESTS"
ALWAYS = {
    "runner.postScriptGC": False,
    "browser.gatherUsageStats": False,
    "global.disableWidgetStateDuplicationWarning": True,
    # With the usual 2, two quick runs can make a browser drop what the second still refers to.
    "global.maxCachedMessageAge": 50,
}
FOR_GUESTS = {
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "viewer",
    "server.maxUploadSize": CAPS.upload_bytes // MIB,
    # Far above the cap on pasted text, since past this Streamlit hangs up without a word.
    "server.maxWidgetStateSize": CAPS.upload_bytes // MIB,
    "server.enableStaticServing": False,
    "server.enableAgentApi": False,
    "server.fileWatcherType": "none",
}

_opened = Event()
"""Set for good once the server has started for guests, whatever its options say later."""


def is_local() -> bool:
    """Whether only this machine can reach the app. If not, its disk and network are off limits."""
    if _opened.is_set() or os.environ.get(GUESTS_VARIABLE, "0") not in ("", "0"):
        return False
    return is_loopback(st.get_option("server.address") or "")


def student_url() -> str | None:
    """The address to give to others, if the server listens for them."""
    urls = student_urls(st.get_option("server.address") or "", st.get_option("server.port"))
    return next(iter(urls), None)


def poll_seconds() -> float:
    """How often a progress bar asks. A hundred of them would cost more than the work."""
    return 0.3 if is_local() else 1.0


def upload_megabytes(most: int) -> int:
    """What an uploader may offer, so that the browser refuses what the server would."""
    return most if is_local() else min(most, CAPS.upload_bytes // MIB)


def stay_offline() -> None:
    """Streamlit would ask the internet for our address: at the start, and for unknown origins."""
    vars(net_util).update(
        get_external_ip=lambda: None, get_internal_ip=lambda: next(iter(own_addresses()), None)
    )


def take_charge() -> None:
    """Decide whom this server is for, and set its options, with or without a config.toml."""
    stay_offline()
    # Under any other server, such as uvicorn, server.address says nothing of where it listens.
    own_server = getattr(config, "_server_mode", None) in ("starlette-app", "starlette-app-direct")
    if not (own_server and is_local()):
        _opened.set()
    _set_options()
    config.on_config_parsed(_set_options, force_connect=True)  # an edited file resets them all


def _set_options() -> None:
    for name, value in (ALWAYS if is_local() else ALWAYS | FOR_GUESTS).items():
        config.set_option(name, value)
