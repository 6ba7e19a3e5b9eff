"""The Streamlit app. The pages themselves are thin scripts, outside the package.

shell.py, sidebar.py, toolbar.py, guide.py  what surrounds every page
visitor.py, wishes.py, state.py             one visitor's corpus and settings, and changing them
opening.py, readers.py                      what a visitor starts with, and what they bring
draw.py, controls.py, snippet.py            what pages are made of
scenes.py, benches.py, sharing.py           a session as a scene, and as a link
presenter.py, browser.py, web/              what runs in the browser
serving/, work/                             many visitors on one server; jobs and caches

The rest is the parts of single pages.
"""
