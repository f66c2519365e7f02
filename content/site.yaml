title: lessonbake guides
language: en-GB
