"""The Streamlit dashboard, installed as `radius.dashboard`."""
