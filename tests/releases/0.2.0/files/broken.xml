<Project><Tasks></Project>
