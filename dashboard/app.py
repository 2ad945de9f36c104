"""The script that Streamlit runs for every visitor and every change."""

from radius.dashboard.router import main

main()
