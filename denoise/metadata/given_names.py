"""Common given names, which tell "Anna Berg" from "Home Office" where nothing else marks a name as one."""

_NAMES = """
aaron abby abigail achim adam adrian agnes agnieszka ahmed aisha alan albert alberto alejandro alessandro alex alexander
alexandra alexandre alexis alfred ali alice alicia alina alison allison amanda amber amelia amit amy ana anders andre
andré andrea andreas andrew andrzej andy angela angelika anika anita anja anke ann anna anne annette annie annika
anthony antje antoine anton antonia antonio armin arne arthur ashley astrid axel barbara barry bastian beate becky ben
benedikt benjamin bernard bernd bernhard beth bettina bianca bill birgit björn bob brad brandon brenda brendan brett
brian brigitte britta brittany bruce bruno bryan caitlin cameron camille carl carla carlo carlos carmen carol carolin
carolina caroline carolyn carrie carsten catharine catherine cathy charles charlie charlotte chloe chris christa
christian christiane christina christine christoph christophe christopher cindy claire clara claude claudia claus
clemens colin connor constanze corinna cornelia courtney craig cristina cynthia dagmar dan dana daniel daniela danielle
danny darren dave david debbie deborah denis denise dennis derek detlef diana diane diego dieter dietmar dirk dominic
dominik don donald donna doris dorothea doug douglas dylan ed eduardo edward elena elisa elisabeth elise elizabeth elke
ella ellen elliot emilie emily emma eric erica erich erik erika erin ernst esther ethan eva evan evelyn ewa fabian fabio
fatima felix fernando fiona florian francesca francesco francis francisco françois frank franz franziska fred frederik
friederike friedrich fritz gabi gabriel gabriela gabriele gareth gary gavin geoff georg george gerald gerd gerhard gina
giovanni gisela giulia giuseppe glenn gordon graham greg gregor gregory gudrun guido guillaume günter günther hanna
hannah hannes hans harald harry hartmut heather heidi heike heiko heiner heinrich heinz helen helena helga helge helmut
hendrik henning henrik henry herbert hermann holger holly horst howard hugh hugo ian ida igor ilona ina ines inga ingo
ingrid irene irina iris isabel isabella isabelle ivan jack jackie jacob jacqueline jacques jake jakob james jamie jan
jana jane janet janina janine jared jasmin jason javier jay jean jeff jeffrey jen jenna jennifer jenny jens jeremy jerry
jesse jessica jill jim joachim joan joanna joanne joão jochen joe joel johan johann johanna johannes john jon jonas
jonathan jörg jorge jörn jose josé josef joseph josh joshua juan judith judy julia julian juliane julie julien jürgen
justin jutta kai karen karin karl karsten katarzyna kate katharina katherine kathleen kathrin kathryn kathy katie katja
katrin kayla keith kelly ken kenneth kerstin kevin kim kimberly kirsten klaus konrad konstantin kristen kristin kristina
krzysztof kurt kyle lana lara larry lars laura lauren laurent laurie lea leah lena leo leon leonie leslie liam lily
linda lindsay lindsey lisa liz lorenzo lothar louis louise luca lucas lucy ludwig luis luisa luise lukas luke lutz lydia
lynn madeleine magdalena maggie maik maike maja malte manfred manuel manuela marc marcel marcin marco marcus mareike
marek maren margaret maria maría marianne marie marina mario marion marius mark marko markus marlene marta martha martin
martina mary mathias matt matteo matthew matthias max maximilian maya megan mehmet meike melanie melissa mia michael
michaela michał michel michele michelle miguel mike miriam mirko mohamed mohammed molly monica monika moritz muhammad
nadia nadine nadja nancy naomi natalia natalie natasha nathalie nathan neil nicholas nick nico nicola nicolas nicole
niels nigel niklas nikolaus nils nina noah nora norbert olaf olga oliver olivia olivier omar otto pablo pamela paolo
pascal patricia patrick paul paula paulo paweł pedro pete peter petra phil philip philipp philippe pia pierre piotr
priya rachel rafael rahul rainer raj ralf ralph ramona randy raphael ray rebecca regina reiner reinhard renate rene rené
ricardo richard rick rita rob robert roberto robin rodrigo roger roland rolf ron ronald ronny rosa ross roy rüdiger
rudolf russell ruth ryan sabine sabrina sally sam samantha samuel sandra sanjay sara sarah sascha saskia scott sean
sebastian sergio seth shannon sharon shawn sheila silke silvia simon simone sofia sonia sonja sophia sophie sören stefan
stefanie stefano steffen steffi stephan stephanie stephen steve steven stuart sue susan susanna susanne suzanne svenja
sven sylvia tamara tanja tara tatjana taylor ted teresa terry theo theresa thierry thilo thomas thorsten tiffany till
tilman tim timo timothy tina tobias todd tom tomasz toni tony torsten tracy travis trevor tyler udo ulf ulrich ulrike
ursula uta ute uwe valentin valerie vanessa vera verena veronica veronika victor victoria viktor vincent volker walter
wayne wendy werner wiebke wilhelm will william wolfgang wolfram yannick yvonne zach zachary zoe
александр александра алексей анастасия анатолий андрей анна антон артем борис вадим валентина валерий василий виктор
виктория виталий владимир галина дарья денис дмитрий евгений евгения екатерина елена иван игорь илья ирина кирилл
константин ксения лариса людмила максим марина мария михаил надежда наталия наталья никита николай оксана олег ольга
павел петр роман светлана сергей татьяна юлия юрий
"""
GIVEN_NAMES = frozenset(_NAMES.split())
